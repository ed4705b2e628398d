package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
	"madang/internal/apitest"
)

func TestBoardsRulesHoldInEverySubgraph(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	set := func(board, field string, value any) {
		s.admin.Ask(boardUpdate, st.Vars{"input": st.Vars{"id": board, field: value}})
	}

	t.Run("boards go by position and then by slug, on every page", func(t *testing.T) {
		const query = `query($after: String) { boards(first: 2, after: $after) { nodes { slug } pageInfo { hasNextPage endCursor } } }`
		slugs := func() []string {
			return slices.Concat(apitest.PageFields(s.admin.Pages(query, nil, "boards"), "slug")...)
		}
		for slug, position := range map[string]int{"zz": -1, "yy": -1, "xx": -10, "aa": 10, "bb": 2, "cc": 2, "hh": 0} {
			s.admin.Ask(st.CreateBoard, st.Vars{"input": st.Vars{"slug": slug, "name": slug, "position": position}})
		}
		assert.Equal(t, []string{"xx", "yy", "zz", "general", "hh", "bb", "cc", "aa"}, slugs())
		set(s.board, "position", -20)
		assert.Equal(t, []string{"general", "xx", "yy", "zz", "hh", "bb", "cc", "aa"}, slugs())
	})

	t.Run("locks, writers and archiving refuse what they should, and say so beforehand", func(t *testing.T) {
		board := s.admin.NewBoard("rules")
		// outcomes has a letter for each write that succeeds: post, edit, comment, revise a comment, like, and like a comment.
		outcomes := func(by *st.Client, article, comment string) (allowed string) {
			version := func(post string) int { return int(postFields(by, post, "version").Get("version").Int()) }
			can := postFields(by, article, "board { viewerCanPost } viewerCanEdit viewerCanComment")
			for _, write := range []struct {
				letter, mutation string
				vars             st.Vars
				promise          string
			}{
				{"P", st.CreateArticle, st.Vars{"input": st.Vars{"boardId": board, "body": "x"}}, can.Get("board.viewerCanPost").Raw},
				{"E", st.UpdateArticle, editOf(article, version(article), "x"), can.Get("viewerCanEdit").Raw},
				{"C", st.CreateComment, st.Vars{"input": st.Vars{"articleId": article, "body": "x"}}, can.Get("viewerCanComment").Raw},
				{"R", commentUpdate, editOf(comment, version(comment), "x"), postFields(by, comment, "viewerCanEdit").Get("viewerCanEdit").Raw},
				{"L", st.Like, st.Vars{"id": article}, ""},
				{"K", likeAComment, st.Vars{"id": comment}, ""},
			} {
				refusal := by.Refusal(write.mutation, write.vars)
				if refusal == "" {
					allowed += write.letter
				}
				assert.Contains(t, []string{"", "FORBIDDEN"}, refusal, write.letter)
				if write.promise != "" {
					assert.Equal(t, refusal == "", write.promise == "true", write.letter)
				}
			}
			return allowed
		}
		article := s.ann.Post(board, "hello")
		anns, keepers := s.ann.Comment(article, "", "hello"), s.keeper.Comment(article, "", "hello")
		both := func() []string { return []string{outcomes(s.ann, article, anns), outcomes(s.keeper, article, keepers)} }

		s.keeper.Ask(lockMutation, st.Vars{"id": article})
		assert.Equal(t, []string{"PELK", "PCRLK"}, both())
		s.keeper.Ask(lockMutation, st.Vars{"id": article, "on": false})
		set(board, "writers", "STAFF")
		assert.Equal(t, []string{"ECRLK", "PCRLK"}, both())
		set(board, "archived", true)
		assert.Equal(t, []string{"", ""}, both())
		s.ann.Ask(st.DeleteComment, st.Vars{"id": anns})
		s.ann.Ask(st.DeleteArticle, st.Vars{"id": article})
	})

	t.Run("pins head their board while their articles are live on it", func(t *testing.T) {
		board := s.admin.NewBoard("pins")
		pins := func() []string {
			return st.Strings(s.admin.Ask(`{ board(slug: "pins") { pinnedArticles { id } } }`, nil).Get("board.pinnedArticles.#.id"))
		}
		a, b, c := s.ann.Post(board, "a"), s.ann.Post(board, "b"), s.ann.Post(board, "c")
		for _, article := range []string{b, c, a} {
			s.keeper.Ask(pinMutation, st.Vars{"id": article})
		}
		hide := s.hide(c)
		assert.Equal(t, []string{a, b}, pins())
		s.undo(hide)
		assert.Equal(t, []string{a, c, b}, pins())
		s.ann.Ask(st.DeleteArticle, st.Vars{"id": a})
		s.keeper.Ask(moveArticle, st.Vars{"id": b, "to": s.board})
		assert.Equal(t, []string{c}, pins())
	})

	t.Run("a deleted board frees its slug, and an article that has left it lives on", func(t *testing.T) {
		const bySlug = `{ board(slug: "brief") { id articleCount } }`
		follow(s.bob, s.ann)
		board := s.admin.NewBoard("brief")
		article := postLiked(s.ann, board)
		s.keeper.Ask(moveArticle, st.Vars{"id": article, "to": s.board})
		assert.Equal(t, board, s.admin.Ask(bySlug, nil).Get("board.id").Str)
		s.admin.Ask(`mutation($id: ID!) { deleteBoard(id: $id) { deletedId } }`, st.Vars{"id": board})
		assert.Equal(t, "null", s.admin.Ask(bySlug, nil).Get("board").Raw)
		assert.Empty(t, nodeType(s.admin, board))
		assert.NotContains(t, s.admin.Ask(`{ boards { nodes { id } } }`, nil).Raw, board)

		again := s.admin.NewBoard("brief")
		s.ann.Ask(st.UpdateArticle, editOf(article, 1, "edited"))
		s.bob.Comment(article, "", "hello")
		s.undo(s.hide(article))
		assert.Equal(t, `["`+again+`",0]`, s.bob.Ask(bySlug, nil).Get("board.[id,articleCount]").Raw)
		assert.NotEqual(t, board, again)
		assert.Subset(t, listsWith(s.bob, article), everyList)
	})
	s.assertNothingToRepair()
}
