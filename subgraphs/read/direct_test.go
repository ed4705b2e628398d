package read_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/batch"
)

// byGqlgen changes no answer, but keeps every object from the direct writers, which leave @defer alone.
func byGqlgen(selection string) string {
	return strings.ReplaceAll(selection, "__typename", "... @defer(if: false) { __typename }")
}

func TestDirectWritersAnswerAsGqlgenDoes(t *testing.T) {
	t.Parallel()
	s := start(t)
	articles := s.post(3)
	s.Deliver(s.like(articles[0]), s.delete(articles[2]), s.change(articles[1], func(a *event.Article) {
		a.Version, a.Title, a.EditedAt = 2, "a \"title\"\t마당", new(s.Clock.Now())
		a.Attachments = []event.Attachment{{URL: "https://example.com/a.png"}, {URL: "https://example.com/b.png", Alt: new("b")}}
	}))
	answer(s, call.LoadBodies, func(wanted []event.ArticleRef) []*call.Body {
		emptied := map[event.ArticleRef]*call.Body{graph.ParseArticleID(articles[1]): {Version: 3}}
		return batch.Map(wanted, func(ref event.ArticleRef) *call.Body {
			return cmp.Or(emptied[ref], &call.Body{Version: 1, Markdown: "hello"})
		})
	})
	// The edited article has lost its body. That nulls the article, since a body cannot be null.
	for fields, failures := range map[string]int{"excerpt": 0, "text: body": 2} {
		article := `{ __typename id title version createdAt editedAt likeCount commentCount ` + fields + `
			attachments { __typename url alt } author { __typename id } board { __typename slug description readers } }`
		query := `{ board(slug: "general") { articles { __typename nodes ` + article + ` edges { __typename cursor node ` + article + ` } } } }`
		direct, wanted := s.Guest().Send(query, nil), s.Guest().Send(byGqlgen(query), nil)
		assert.Len(t, direct.Get("data.board.articles.edges").Array(), 2)
		assert.Len(t, direct.Get("errors").Array(), failures)
		assert.Equal(t, wanted.Get("data").Raw, direct.Get("data").Raw)
		assert.ElementsMatch(t, wanted.Get("errors").Value(), direct.Get("errors").Value())
	}
}
