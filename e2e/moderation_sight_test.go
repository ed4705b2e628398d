package e2e

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/graph"
)

func TestModerationShowsEachViewerOnlyTheirShare(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	s.holdWords("casino")

	t.Run("reasons and revisions are for the author and staff", func(t *testing.T) {
		open := s.bob.Post(s.board, "hello")
		posts := []string{s.ann.Post(s.board, "first"), s.ann.Comment(open, "", "first")}
		s.bob.Comment(open, posts[1], "this keeps a placeholder")
		expect := func(insiders string, outsiders ...string) {
			t.Helper()
			for i, post := range posts {
				for by, want := range map[*st.Client]string{s.ann: insiders, s.keeper: insiders, s.bob: outsiders[i], s.Guest(): outsiders[i]} {
					assert.Equal(t, want, postFields(by, post, "state body hiddenReason revisions { body }").Get("[state,body,hiddenReason,revisions]").Raw)
				}
			}
		}
		expect(`["LIVE","first",null,[]]`, `["LIVE","first",null,null]`, `["LIVE","first",null,null]`)
		s.ann.Ask(st.UpdateArticle, editOf(posts[0], 1, "second"))
		s.ann.Ask(commentUpdate, editOf(posts[1], 1, "second"))

		const nothing, placeholder, public = `[]`, `["DELETED",null,null,null]`, `["LIVE","second",null,null]`
		older := s.act(hideMutation, st.Vars{"ids": posts, "reason": "rude"})
		newer := s.act(hideMutation, st.Vars{"ids": posts, "reason": "off topic"})
		expect(`["HIDDEN","second","off topic",[{"body":"first"}]]`, nothing, placeholder)
		s.undo(newer)
		expect(`["HIDDEN","second","rude",[{"body":"first"}]]`, nothing, placeholder)
		s.undo(older)
		expect(`["LIVE","second",null,[{"body":"first"}]]`, public, public)
	})

	t.Run("subscribers get a hide as a delete, and nothing of a held comment", func(t *testing.T) {
		article := s.bob.Post(s.board, "hello")
		parent := s.bob.Comment(article, "", "parent")
		reply := s.ann.Comment(article, parent, "reply")
		s.bob.Ask(st.DeleteComment, st.Vars{"id": parent})
		s.Settle()
		changes := discussion{s.Site, s.admin, article}.watch(t)
		defer changes.Close()
		expect := func(kind, id, comment string) {
			t.Helper()
			require.JSONEq(t, fmt.Sprintf(`{"data":{"commentChanged":{"kind":%q,"commentId":%q,"comment":%s}}}`, kind, id, comment), changes.Next().Raw)
		}
		byAnn := func(body string) string { return fmt.Sprintf(`{"body":%q,"author":{"handle":"ann"}}`, body) }

		hide := s.hide(reply)
		expect("DELETED", reply, "null")
		expect("DELETED", parent, "null")
		s.undo(hide)
		expect("CREATED", parent, `{"body":null,"author":null}`)
		expect("CREATED", reply, byAnn("reply"))

		held, withdrawn := s.ann.Comment(article, "", "casino"), s.ann.Comment(article, reply, "casino")
		s.ann.Ask(commentUpdate, editOf(held, 1, "edited"))
		s.ann.Ask(st.DeleteComment, st.Vars{"id": withdrawn})
		s.undo(s.hide(held))
		s.approve(held)
		expect("CREATED", held, byAnn("edited"))
		s.ann.Ask(commentUpdate, editOf(held, 2, "casino"))
		expect("DELETED", held, "null")

		s.hide(article)
		assert.Empty(t, changes.Next().Raw, "a hidden article takes its comments with it")
	})

	t.Run("a held article is announced only when it is approved", func(t *testing.T) {
		board := s.admin.NewBoard("watched")
		news := s.bob.Subscribe(`subscription($id: ID) { articleCreated(boardId: $id) { body } }`, st.Vars{"id": board})
		defer news.Close()
		news.Provoke(func() { s.keeper.Post(board, "ping") })
		// until returns what else was announced before an article.
		until := func(body string) (others []string) {
			for _, message := range news.Until("data.articleCreated.body", strconv.Quote(body)) {
				if got := message.Get("data.articleCreated.body").Str; got != "ping" && got != body {
					others = append(others, message.Raw)
				}
			}
			return others
		}
		held := s.ann.Post(board, "casino")
		s.Settle()
		s.ann.Post(board, "harmless")
		assert.Empty(t, until("harmless"))
		s.approve(held)
		assert.Empty(t, until("casino"))
	})

	t.Run("a member cannot tell a staff board's post from one that never was", func(t *testing.T) {
		public, article := s.bob.Post(s.board, "hello"), s.ann.Post(s.board, "hello")
		comment := s.ann.Comment(article, "", "hello")
		for _, post := range []string{article, comment} {
			s.bob.Ask(reportMutation, st.Vars{"id": post})
		}
		s.keeper.Ask(moveArticle, st.Vars{"id": article, "to": s.staffBoard("secret")})
		for _, post := range []string{article, comment} {
			unknown := graph.ParsePostID(post)
			unknown.ID += 1 << 50
			for i, mutation := range []string{reportMutation, dismissMutation, lockMutation, pinMutation, hideMutation, approveMutation} {
				answer := func(by *st.Client, ids ...string) string {
					if i < 4 {
						return by.Send(mutation, st.Vars{"id": ids[len(ids)-1]}).Raw
					}
					return by.Send(mutation, st.Vars{"ids": ids}).Raw
				}
				for _, by := range []*st.Client{s.ann, s.bob} {
					assert.Contains(t, answer(by, post), "NOT_FOUND", mutation)
					assert.Equal(t, answer(by, graph.PostID(unknown)), answer(by, post), mutation)
					assert.Equal(t, answer(by, public, graph.PostID(unknown)), answer(by, public, post), mutation)
				}
			}
		}
		assert.Equal(t, []string{reportedOnce, reportedOnce}, s.queued(article, comment))
	})
}

func TestHiddenCommentLooksDeletedToOthersAndKeepsItsLikesForItsAuthor(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	article := s.ann.Post(s.board, "text")
	hidden, deleted := s.ann.Comment(article, "", "hidden"), s.ann.Comment(article, "", "deleted")
	for _, comment := range []string{hidden, deleted} {
		s.bob.Comment(article, comment, "reply")
		s.bob.Ask(`mutation($id: ID!) { likeComment(commentId: $id) { __typename } }`, st.Vars{"id": comment})
	}
	s.hide(hidden)
	s.ann.Ask(st.DeleteComment, st.Vars{"id": deleted})

	read := func(by *st.Client, id string) gjson.Result {
		const query = `query($id: ID!) { comment(id: $id) { state deleted version editedAt body author { id } likeCount viewerHasLiked } }`
		return by.Ask(query, st.Vars{"id": id}).Get("comment")
	}
	assert.Equal(t, read(s.bob, deleted).Raw, read(s.bob, hidden).Raw)
	for _, by := range []*st.Client{s.ann, s.keeper} {
		assert.Equal(t, `["HIDDEN",1,1]`, read(by, hidden).Get("[state,version,likeCount]").Raw)
	}
}

func TestDemotedModeratorsSubscriptionEndsLongBeforeAMembersIsChecked(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--session-recheck=1h")
	admin := site.Admin()
	keeper := signUpModerator(site, admin)
	counts := keeper.Subscribe(liveCounts, st.Vars{"ids": []string{admin.Post(site.General(), "text")}})
	counts.Until(liveLikes, "0")
	admin.Ask(st.SetUserRole, st.Vars{"id": keeper.ID, "role": "MEMBER"})
	counts.Until("errors.0.extensions.reason", `"SESSION_ENDED"`)
}
