package hot_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/internal/events/stream"
)

// It has more articles than a list's window holds, and deletes enough of them to read past its floor.
func TestListIsTheSameForAnyOrderAndRepetitionOfEvents(t *testing.T) {
	t.Parallel()
	dice, r := rand.New(rand.NewPCG(1, 0)), start(t)
	r.list(nil) // The events must keep this window right by themselves.
	deliver := func(events []stream.Event, want []place) {
		dice.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		r.Deliver(events...)
		assert.Equal(t, want[:min(100, len(want))], r.list(vars{"first": 100}))
	}

	var counts []stream.Event
	var all []place
	for range 230 {
		article, liked, viewed := r.articles.Add(), dice.IntN(5), 1+dice.IntN(20)
		counts = append(counts, likes(article, dice.IntN(9), 1), likes(article, liked, 2), views(article, viewed))
		all = slices.Insert(all, 0, place{article, 3*liked + viewed})
	}
	slices.SortStableFunc(all, func(a, b place) int { return b.score - a.score })
	deliver(counts, all)

	var deletes []stream.Event
	var kept []place
	for i, p := range all {
		if i%5 < 2 {
			kept = append(kept, p)
			continue
		}
		// The owner goes on saying that it is live, so only the event can take it off the list.
		deleted := event.Article{ArticleRef: p.article, Version: 2, Deleted: true}
		deletes = append(deletes, event.ArticleChanged.Event(p.article.Board, event.ArticleChange{Article: deleted}))
	}
	deliver(slices.Concat(deletes, counts[:150]), kept)
}

func TestClosedThreadAloneTakesItsArticleOffTheList(t *testing.T) {
	t.Parallel()
	r := start(t)
	kept, deleted := r.addLiked(), r.addLiked()
	closed := event.ThreadChange{Article: deleted, Kind: event.Deleted, Comments: event.Count{Version: 2}, Closed: true}
	r.Deliver(event.ThreadChanged.Event(deleted.ID, closed))
	r.Deliver(comments(deleted, 1, 1), likes(deleted, 2, 2))
	assert.Equal(t, []place{{kept, 3}}, r.list(nil))
}
