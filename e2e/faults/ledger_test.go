package faults

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
)

// ledger is what one user's writes must have left.
type ledger struct {
	// articles holds the body of each one that is live.
	articles       map[string]bool
	deletable      [][2]string
	comments       map[string][]string
	likes, follows map[string]bool
}

func newLedger() ledger {
	return ledger{articles: map[string]bool{}, comments: map[string][]string{}, likes: map[string]bool{}, follows: map[string]bool{}}
}

// problems lets the events drain, and then lists all that is wrong with the site.
func (l *load) problems(patience time.Duration) (found []string) {
	l.repeatUnsure()
	if left := l.drain(patience); left != "" {
		found = append(found, left)
	}
	// verify comes first, since reading would refresh what it should find.
	if output, clean := l.Run("verify"); !clean {
		found = append(found, "verify: "+output)
	}
	return append(found, l.differences()...)
}

// drain waits until the metrics of every process say that no event is waiting, twice in a row.
func (w *world) drain(patience time.Duration) (left string) {
	for calm, giveUp := 0, time.Now().Add(patience); calm < 2 && time.Now().Before(giveUp); time.Sleep(200 * time.Millisecond) {
		if left = w.waitingEvents(); left == "" {
			calm++
		} else {
			calm = 0
		}
	}
	return left
}

func (w *world) waitingEvents() string {
	for _, subgraph := range subgraphs {
		_, scrape := w.Copies(subgraph.Name)[0].Get("9090", "/metrics")
		if depth, known := fleet.Sum(scrape, "madang_outbox_depth"); subgraph.Database != nil && (!known || depth > 0) {
			return fmt.Sprintf("the outbox of %s holds %g events (known: %t)", subgraph.Name, depth, known)
		}
		if left, known := fleet.Sum(scrape, "madang_repair_checks_left"); !known || left > 0 {
			return fmt.Sprintf("%s has %g checks to repair (known: %t)", subgraph.Name, left, known)
		}
		for _, topic := range subgraph.Consumes {
			if lag, known := fleet.Sum(scrape, "madang_consumer_lag", `"`+topic+`"`); !known || lag > 0 {
				return fmt.Sprintf("%s lags by %g of %s (known: %t)", subgraph.Name, lag, topic, known)
			}
		}
	}
	return ""
}

// differences compares the API's answers with the ledgers. A lost write and a doubled one both show.
func (l *load) differences() (found []string) {
	compare := func(what string, got, want any) {
		if got, want := fmt.Sprint(got), fmt.Sprint(want); got != want {
			found = append(found, fmt.Sprintf("%s: got %.2000s, want %.2000s", what, got, want))
		}
	}
	guest := l.front.Guest()
	var bodies []string
	for _, p := range l.people {
		bodies = slices.AppendSeq(bodies, maps.Keys(p.articles))
	}
	slices.Sort(bodies)
	compare("articles", sorted(guest.Pages(`query($after: String) { board(slug: "general") { articles(first: 100, after: $after) {
		nodes { excerpt } pageInfo { hasNextPage endCursor } } } }`, nil, "board.articles"), "excerpt"), bodies)
	compare("articleCount", guest.Ask(`{ board(slug: "general") { articleCount } }`, nil).Get("board.articleCount"), len(bodies))

	for _, article := range l.hot {
		id, likes := st.Vars{"id": article}, 0
		var comments []string
		for _, p := range l.people {
			if comments = append(comments, p.comments[article]...); p.likes[article] {
				likes++
			}
			compare("viewerHasLiked", p.Ask(`query($id: ID!) { article(id: $id) { viewerHasLiked } }`, id).Get("article.viewerHasLiked"), p.likes[article])
		}
		slices.Sort(comments)
		compare("comments", sorted(guest.Pages(`query($id: ID!, $after: String) { article(id: $id) { comments(first: 100, after: $after) {
			nodes { body } pageInfo { hasNextPage endCursor } } } }`, id, "article.comments"), "body"), comments)
		compare("counts", guest.Ask(`query($id: ID!) { article(id: $id) { likeCount commentCount } }`, id).Get("article.@values"),
			fmt.Sprintf("[%d,%d]", likes, len(comments)))
	}

	for _, p := range l.people {
		var followers []string
		for _, other := range l.people {
			if other.follows[p.ID] {
				followers = append(followers, other.ID)
			}
		}
		slices.Sort(followers)
		viewer := p.Ask(`{ viewer { followerCount followers(first: 100) { nodes { id } } } }`, nil).Get("viewer")
		compare("followers", sorted([][]gjson.Result{viewer.Get("followers.nodes").Array()}, "id"), followers)
		compare("followerCount", viewer.Get("followerCount"), len(followers))
	}
	return found
}

func sorted(pages [][]gjson.Result, field string) (values []string) {
	for _, node := range slices.Concat(pages...) {
		values = append(values, node.Get(field).Str)
	}
	slices.Sort(values)
	return values
}
