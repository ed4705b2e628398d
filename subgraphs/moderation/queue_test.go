package moderation_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/moderation"
	"madang/subgraphs/moderation/api"
)

func TestQueueShowsTwentyReportsOfAPostAndCountsAThousandPosts(t *testing.T) {
	t.Parallel()
	h := hosttest.New(t)
	articles := h.AnswerArticles()
	hosttest.Answer(h, call.Articles.Standings, func(posts []event.PostRef) []*call.Standing {
		return batch.Map(posts, func(post event.PostRef) *call.Standing {
			return &call.Standing{Post: post, Article: post.Article(), Author: articles.Author}
		})
	})
	h.Start(api.Subgraph(moderation.Settings{TimeZone: time.UTC}))

	article := graph.ArticleID(articles.Add())
	var notes []string
	for i := range 23 {
		notes = slices.Insert(notes, 0, fmt.Sprint("note ", i))
		h.Member().Ask(`mutation($id: ID!, $note: String) { reportPost(input: {postId: $id, reason: SPAM, note: $note}) { postId } }`,
			apitest.Vars{"id": article, "note": notes[0]})
	}
	var holds [][]any
	for range 1005 {
		holds = append(holds, []any{h.NewID().String() + articles.Board.String() + "a", articles.Board})
	}
	h.Insert("holds (id, shard)", holds)

	queue := h.WithRole(viewer.Moderator).Ask(`{ moderationQueue(first: 1) { totalCount nodes { reportCount reports { note } } } }`, nil).Get("moderationQueue")
	assert.Equal(t, `[1000,23]`, queue.Get("[totalCount,nodes.0.reportCount]").Raw)
	assert.Equal(t, notes[:20], apitest.Strings(queue.Get("nodes.0.reports.#.note")))
}
