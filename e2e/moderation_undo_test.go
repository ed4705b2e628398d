package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

func TestUndoTakesBackExactlyOneAction(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	follow(s.bob, s.ann)

	t.Run("a hidden post stays so when its author's purge is undone", func(t *testing.T) {
		article := s.ann.Post(s.board, "kept")
		hidden := []string{s.ann.Post(s.board, "hidden"), s.ann.Comment(article, "", "hidden")}
		hide := s.hide(hidden...)
		s.undo(s.purge(s.ann))
		assert.Equal(t, []string{"HIDDEN", "HIDDEN"}, postStates(s.ann, hidden...))
		assert.Equal(t, `[0,[]]`, s.threadOf(article))

		purge := s.purge(s.ann)
		s.undo(hide)
		assert.Equal(t, []string{"HIDDEN", "HIDDEN"}, postStates(s.ann, hidden...), "the purge still hides them")
		s.undo(purge)
		assert.Equal(t, []string{"LIVE", "LIVE"}, postStates(s.Guest(), hidden...))
	})

	t.Run("a repeated undo changes nothing", func(t *testing.T) {
		article := s.ann.Post(s.board, "hello")
		first := s.hide(article)
		s.undo(first)
		undone := s.action(first).Raw
		s.hide(article)
		s.later()
		s.admin.Ask(undoMutation, st.Vars{"id": first})
		assert.Equal(t, undone, s.action(first).Raw)
		assert.Equal(t, []string{"HIDDEN"}, postStates(s.ann, article))
	})

	t.Run("the text of a post that was deleted while hidden is nowhere", func(t *testing.T) {
		article, doomed := s.bob.Post(s.board, "hello"), s.ann.Post(s.board, "regret 1")
		comment := s.ann.Comment(article, "", "regret 1")
		s.bob.Comment(article, comment, "reply")
		s.ann.Ask(commentUpdate, editOf(comment, 1, "regret 2"))
		s.ann.Ask(st.UpdateArticle, editOf(doomed, 1, "regret 2"))
		stored := func() (rows int) {
			for _, table := range [][2]string{{"comment", "comments"}, {"comment", "revisions"}, {"article", "articles"}, {"article", "revisions"}} {
				rows += s.Rows(table[0], table[1]+" WHERE body LIKE 'regret%'")
			}
			return rows
		}
		hide := s.hide(comment, doomed)
		require.Equal(t, 4, stored())
		s.ann.Ask(st.DeleteComment, st.Vars{"id": comment})
		s.ann.Ask(st.DeleteArticle, st.Vars{"id": doomed})
		s.undo(hide)

		assert.Zero(t, stored())
		assert.Equal(t, `[1,[null,"reply"]]`, s.threadOf(article))
		for _, by := range []*st.Client{s.ann, s.keeper} {
			assert.JSONEq(t, `{"state":"DELETED","body":null,"revisions":null}`, postFields(by, comment, "state body revisions { body }").Raw)
			assert.Equal(t, []string{""}, postStates(by, doomed))
		}
	})

	t.Run("a reply comes back under the placeholder of a comment that was deleted meanwhile", func(t *testing.T) {
		article := s.ann.Post(s.board, "hello")
		comment := s.ann.Comment(article, "", "comment")
		hide := s.hide(s.bob.Comment(article, comment, "reply"))
		s.ann.Ask(st.DeleteComment, st.Vars{"id": comment})
		assert.Equal(t, `[0,[]]`, s.threadOf(article))
		s.undo(hide)
		assert.Equal(t, `[1,[null,"reply"]]`, s.threadOf(article))
	})

	t.Run("a post is live when the undo overtakes the action and both come again", func(t *testing.T) {
		spammer, article := s.SignUp("overtaken"), s.ann.Post(s.board, "hello")
		posts := []string{spammer.Post(s.board, "own"), spammer.Comment(article, "", "comment")}
		spammer.Ask(st.Like, st.Vars{"id": article})
		s.Settle()
		events := s.RecordEvents(event.ArticleChanged.Name, event.ThreadChanged.Name, event.LikesChanged.Name)
		copies, stop := s.copyCalls("article/internal/mark_articles", "comment/internal/mark_comments", "like/internal/mark_likes")
		defer stop()
		assertLive := func() {
			t.Helper()
			s.Settle()
			assert.Equal(t, []string{"LIVE", "LIVE"}, postStates(s.Guest(), posts...))
			assert.JSONEq(t, `{"likeCount":1,"commentCount":1}`, postFields(s.Guest(), article, "likeCount commentCount").Raw)
			assert.ElementsMatch(t, []string{"latest", "active", "board", "pages"}, listsWith(s.bob, posts[0]))
		}

		for _, isOvertaken := range []bool{true, false} {
			var actions []string
			act, calls := copies.during(isOvertaken, func() { actions = []string{s.hide(posts...), s.purge(spammer)} })
			require.GreaterOrEqual(t, calls, 5)
			undo, _ := copies.during(false, func() {
				s.undo(actions[0])
				s.undo(actions[1])
			})
			for _, deliver := range []func(){act, undo, act} {
				deliver()
				assertLive()
			}
		}
		heard := events()
		require.NotEmpty(t, heard)
		for _, again := range slices.Backward(heard) {
			s.Redeliver(again)
		}
		assertLive()
	})

	t.Run("a moderator can neither ban an admin nor undo the ban of one", func(t *testing.T) {
		risen := s.SignUp("risen")
		ban := s.purge(risen)
		s.admin.Ask(st.SetUserRole, st.Vars{"id": risen.ID, "role": "ADMIN"})
		article := s.admin.Post(s.board, "notice")
		for _, user := range []*st.Client{s.admin, s.keeper} {
			assert.Equal(t, "FORBIDDEN", s.keeper.Refusal(banMutation, st.Vars{"input": st.Vars{"userId": user.ID}}))
			assert.Equal(t, "FORBIDDEN", s.keeper.Refusal(banMutation, purgeOf(user)))
		}
		assert.Equal(t, "FORBIDDEN", s.keeper.Refusal(undoMutation, st.Vars{"id": ban}))
		assert.Equal(t, "null", s.action(ban).Get("undoneAt").Raw)
		assert.Equal(t, []string{"LIVE"}, postStates(s.Guest(), article))
	})
	s.assertNothingToRepair()
}

func TestModerationThatRacesOtherWork(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	follow(s.bob, s.ann)

	t.Run("two hides and a delete take one from the count", func(t *testing.T) {
		article := s.ann.Post(s.board, "hello")
		s.bob.Comment(article, "", "kept")
		for range 5 {
			comment, hides := s.ann.Comment(article, "", "contested"), make([]string, 2)
			st.Together(3, func(i int) {
				if i == 2 {
					s.ann.Ask(st.DeleteComment, st.Vars{"id": comment})
					return
				}
				answer := []*st.Client{s.keeper, s.admin}[i].Send(hideMutation, st.Vars{"ids": []string{comment}})
				assert.Contains(t, []string{"", "NOT_FOUND"}, answer.Get("errors.0.extensions.code").Str)
				hides[i] = answer.Get("data.done.action.id").Str
			})
			s.Settle()
			assert.Equal(t, `[1,["kept"]]`, s.threadOf(article))
			for _, hide := range hides {
				if hide != "" {
					s.undo(hide)
				}
			}
			assert.Equal(t, `[1,["kept"]]`, s.threadOf(article))
		}
	})

	t.Run("an article that moves to a staff board and back during its fan-out is in each list once", func(t *testing.T) {
		secret := s.staffBoard("secret")
		for _, isBackInTime := range []bool{true, false} {
			s.Settle()
			held, release := s.HoldAnswer("follow/internal/list_followers")
			article := postLiked(s.ann, s.board)
			teststores.Receive(t, held)
			s.keeper.Ask(moveArticle, st.Vars{"id": article, "to": secret})
			if !isBackInTime {
				release()
				s.Settle()
				assert.Empty(t, listsWith(s.bob, article))
				release = func() {}
			}
			s.keeper.Ask(moveArticle, st.Vars{"id": article, "to": s.board})
			release()
			s.Settle()
			assert.ElementsMatch(t, everyList, listsWith(s.bob, article))
		}
	})

	t.Run("an edit succeeds though the article is pinned and locked meanwhile", func(t *testing.T) {
		article := s.ann.Post(s.board, "version 1")
		for version := 1; version <= 5; version++ {
			set := st.Vars{"id": article, "on": version%2 == 1}
			writes := []func(){
				func() { s.keeper.Ask(pinMutation, set) },
				func() { s.admin.Ask(lockMutation, set) },
				func() { s.ann.Ask(st.UpdateArticle, editOf(article, version, fmt.Sprint("version ", version+1))) },
			}
			if version > 1 {
				st.Together(len(writes), func(i int) { writes[i]() })
				continue
			}
			for _, write := range writes {
				write()
			}
		}
		s.Settle()
		assert.JSONEq(t, `{"body":"version 6","version":6,"pinned":true,"locked":true}`, postFields(s.Guest(), article, "body version pinned locked").Raw)
	})
	s.assertNothingToRepair()
}
