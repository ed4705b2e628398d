package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/internal/worker"
)

const (
	users       = 6
	thinkTime   = 60 * time.Millisecond
	hotArticles = 3

	boardPage = `{ board(slug: "general") { articles(first: 30) { nodes {
		title excerpt author { handle } likeCount commentCount viewCount viewerHasLiked } } } }`
	homePage = `{ homeTimeline(first: 20) { nodes { excerpt author { handle } } } }`
)

// load is a few users who post, comment, like, follow, delete and read, each by a seed of their own.
type load struct {
	*world
	people []*person
	// hot is the articles that all likes and comments go to, so that their events race.
	hot                    []string
	acknowledged, attempts atomic.Int64
	unavailable            atomic.Int64
	halt                   func()
}

// person remembers what one user has asked for. Only that user's goroutine touches it while they act.
type person struct {
	*st.Client
	random *rand.Rand
	ledger
	// unsure is the writes that got no answer. Each is sent again once the fault is over.
	unsure []write
	// frozen is the likes and follows of those writes. A copy of one may still be on its way, and could
	// undo a later change, so none is made.
	frozen map[string]bool
	serial int
}

type write struct {
	query string
	vars  st.Vars
	// done, if set, takes the answer.
	done func(gjson.Result)
}

func newLoad(w *world) *load {
	l := &load{world: w}
	for i, client := range w.front.Crowd(users) {
		l.people = append(l.people, &person{Client: client, random: rand.New(rand.NewPCG(seed, uint64(i))), ledger: newLedger(), frozen: map[string]bool{}})
	}
	for i := range hotArticles {
		body := fmt.Sprint("hot ", i)
		l.hot = append(l.hot, l.people[i].Post(w.board, body))
		l.people[i].articles[body] = true
	}
	return l
}

func (l *load) start() {
	ctx, cancel := context.WithCancel(l.t.Context())
	var acting sync.WaitGroup
	for _, p := range l.people {
		acting.Go(func() {
			for worker.Sleep(ctx, thinkTime) {
				l.act(p)
			}
		})
	}
	l.halt = func() { cancel(); acting.Wait() }
	l.t.Cleanup(l.halt)
}

// await waits until a counter has risen.
func (l *load) await(counter *atomic.Int64, by int64) {
	l.t.Helper()
	goal := counter.Load() + by
	st.Eventually(l.t, func(t *assert.CollectT) { assert.GreaterOrEqual(t, counter.Load(), goal) })
}

func (l *load) act(p *person) {
	p.serial++
	text, article := fmt.Sprintf("%s %d", p.ID, p.serial), l.hot[p.random.IntN(len(l.hot))]
	switch roll := p.random.IntN(100); {
	case roll < 15:
		p.articles[text] = true
		l.send(p, write{st.CreateArticle, st.Vars{"input": st.Vars{"boardId": l.board, "body": text, "idempotencyKey": text}}, func(data gjson.Result) {
			p.deletable = append(p.deletable, [2]string{data.Get("createArticle.article.id").Str, text})
		}})
	case roll < 20 && len(p.deletable) > 0:
		oldest := p.deletable[0]
		p.deletable = p.deletable[1:]
		delete(p.articles, oldest[1])
		l.send(p, write{query: st.DeleteArticle, vars: st.Vars{"id": oldest[0]}})
	case roll < 35:
		p.comments[article] = append(p.comments[article], text)
		l.send(p, write{query: st.CreateComment, vars: st.Vars{"input": st.Vars{"articleId": article, "body": text, "idempotencyKey": text}}})
	case roll < 60:
		l.toggle(p, p.likes, article, st.Like, st.Unlike)
	case roll < 70:
		if other := l.people[p.random.IntN(users)]; other != p {
			l.toggle(p, p.follows, other.ID, st.Follow, st.Unfollow)
		}
	case roll < 80:
		l.try(p, st.View, st.Vars{"id": article})
	case roll < 90:
		l.try(p, boardPage, nil)
	default:
		l.try(p, homePage, nil)
	}
}

func (l *load) toggle(p *person, state map[string]bool, id, on, off string) {
	if p.frozen[id] {
		return
	}
	query := on
	if state[id] {
		query = off
	}
	state[id] = !state[id]
	p.frozen[id] = !l.send(p, write{query: query, vars: st.Vars{"id": id}})
}

func (l *load) send(p *person, w write) (acknowledged bool) {
	data, ok := l.try(p, w.query, w.vars)
	if !ok {
		p.unsure = append(p.unsure, w)
		return false
	}
	if l.acknowledged.Add(1); w.done != nil {
		w.done(data)
	}
	return true
}

// try accepts no failure but UNAVAILABLE, or a connection that broke.
func (l *load) try(p *person, query string, vars st.Vars) (data gjson.Result, ok bool) {
	defer l.attempts.Add(1)
	response, err := p.Try(query, vars)
	for _, failure := range response.Get("errors").Array() {
		assert.Equal(l.t, "UNAVAILABLE", failure.Get("extensions.code").Str, "%s: %s", query, failure.Raw)
	}
	if ok = err == nil && !response.Get("errors").Exists(); !ok {
		l.unavailable.Add(1)
	}
	return response.Get("data"), ok
}

// repeatUnsure sends again each write that got no answer, as a client would. One that was applied
// must not be applied twice.
func (l *load) repeatUnsure() {
	st.Eventually(l.t, func(t *assert.CollectT) {
		for _, p := range l.people {
			unsure := p.unsure
			p.unsure = nil
			for _, w := range unsure {
				l.send(p, w)
			}
			assert.Empty(t, p.unsure)
		}
	})
}
