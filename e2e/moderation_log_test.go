package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	st "madang/e2e/sitetest"
	"madang/internal/events/stream"
)

const logQuery = `query($user: ID, $after: String) { moderationLog(userId: $user, first: 4, after: $after) {
	nodes { id kind actor { handle } user { id } postIds reason role board { slug } } pageInfo { hasNextPage endCursor } } }`

// logEntry is what the test expects of an action. detail is its reason, role or board.
type logEntry struct {
	kind, actor, user string
	posts             []string
	detail            string
}

func (s moderatedSite) logOf(user any) (entries []logEntry, actions []string) {
	for _, node := range slices.Concat(s.keeper.Pages(logQuery, st.Vars{"user": user}, "moderationLog")...) {
		actions = append(actions, node.Get("id").Str)
		entries = append(entries, logEntry{
			kind: node.Get("kind").Str, actor: node.Get("actor.handle").Str, user: node.Get("user.id").Str, posts: st.Strings(node.Get("postIds")),
			detail: node.Get("reason").Str + node.Get("role").Str + node.Get("board.slug").Str,
		})
	}
	return entries, actions
}

func TestLogHasEachActionOfStaffOnce(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	s.holdWords("casino")
	other, article, bobs, held := s.admin.NewBoard("other"), s.ann.Post(s.board, "hello"), s.bob.Post(s.board, "hello"), s.ann.Post(s.board, "casino")
	comment, own := s.ann.Comment(bobs, "", "hello"), s.keeper.Post(s.board, "hello")
	s.keeper.Ask(st.DeleteComment, st.Vars{"id": s.keeper.Comment(own, "", "one's own posts are not logged")})
	s.keeper.Ask(st.DeleteArticle, st.Vars{"id": own})
	s.bob.Ask(reportMutation, st.Vars{"id": article})
	told := s.Record("moderation/internal/apply_" + event.StaffActed.Name)

	ann, bob, none := s.ann.ID, s.bob.ID, []string{}
	want := []logEntry{{"SET_ROLE", "admin", s.keeper.ID, none, "MODERATOR"}}
	for _, step := range []struct {
		mutation string
		vars     st.Vars
		// times is more than 1 where a repeat changes nothing.
		times int
		entry logEntry
	}{
		{approveMutation, st.Vars{"ids": []string{held}}, 1, logEntry{"APPROVE", "keeper", ann, []string{held}, ""}},
		{dismissMutation, st.Vars{"id": article}, 1, logEntry{"DISMISS", "keeper", ann, []string{article}, ""}},
		{lockMutation, st.Vars{"id": article}, 2, logEntry{"LOCK", "keeper", ann, []string{article}, ""}},
		{lockMutation, st.Vars{"id": article, "on": false}, 2, logEntry{"UNLOCK", "keeper", ann, []string{article}, ""}},
		{pinMutation, st.Vars{"id": bobs}, 2, logEntry{"PIN", "keeper", bob, []string{bobs}, ""}},
		{pinMutation, st.Vars{"id": bobs, "on": false}, 2, logEntry{"UNPIN", "keeper", bob, []string{bobs}, ""}},
		{moveArticle, st.Vars{"id": article, "to": other}, 2, logEntry{"MOVE", "keeper", ann, []string{article}, "other"}},
		{hideMutation, st.Vars{"ids": []string{article, comment}, "reason": "rude"}, 1, logEntry{"HIDE", "keeper", ann, []string{article, comment}, "rude"}},
		{hideMutation, st.Vars{"ids": []string{article, bobs}}, 1, logEntry{"HIDE", "keeper", "", []string{article, bobs}, ""}},
		{st.DeleteComment, st.Vars{"id": comment}, 2, logEntry{"DELETE", "keeper", ann, []string{comment}, ""}},
		{st.DeleteArticle, st.Vars{"id": bobs}, 2, logEntry{"DELETE", "keeper", bob, []string{bobs}, ""}},
		{banMutation, st.Vars{"input": st.Vars{"userId": bob, "reason": "spam"}}, 1, logEntry{"BAN", "keeper", bob, none, "spam"}},
		{st.SetUserBanned, st.Vars{"id": bob, "banned": false}, 2, logEntry{"UNBAN", "keeper", bob, none, ""}},
		{st.SetUserBanned, st.Vars{"id": bob, "banned": true}, 2, logEntry{"BAN", "keeper", bob, none, ""}},
	} {
		s.later()
		for range step.times {
			s.keeper.Ask(step.mutation, step.vars)
		}
		want = slices.Insert(want, 0, step.entry)
	}
	var again []stream.Message
	for _, payload := range told() {
		again = append(again, stream.Message{Topic: event.StaffActed.Name, Payload: payload})
	}
	require.NotEmpty(t, again)
	s.Redeliver(again...)

	entries, actions := s.logOf(nil)
	require.Equal(t, want, entries)
	for _, user := range []string{ann, bob} {
		entries, _ := s.logOf(user)
		assert.Equal(t, slices.DeleteFunc(slices.Clone(want), func(e logEntry) bool { return e.user != user && e.user != "" }), entries)
	}
	for i, entry := range want {
		if entry.kind != "HIDE" && entry.kind != "BAN" {
			assert.Equal(t, "BAD_USER_INPUT id", s.admin.Refusal(undoMutation, st.Vars{"id": actions[i]}), entry.kind)
		}
	}

	s.undo(actions[0])
	assert.Equal(t, s.keeper.ID, s.action(actions[0]).Get("undoneBy.id").Str)
	assert.NotEmpty(t, s.bob.Post(s.board, "the ban of setUserBanned is undone like any other"))
	for query, vars := range map[string]st.Vars{logQuery: nil, actionQuery: {"id": actions[0]}, `{ overview { date } }`: nil} {
		assert.Equal(t, "FORBIDDEN", s.ann.Refusal(query, vars), query)
		assert.Equal(t, "UNAUTHENTICATED", s.Guest().Refusal(query, vars), query)
	}
	for field, vars := range map[string][]st.Vars{
		"postIds": {{"ids": none}, {"ids": slices.Repeat([]string{held}, 101)}},
		"reason":  {{"ids": []string{held}, "reason": fmt.Sprintf("%01001d", 0)}},
	} {
		for _, bad := range vars {
			assert.Equal(t, "BAD_USER_INPUT "+field, s.keeper.Refusal(hideMutation, bad))
		}
	}
	assert.Equal(t, "BAD_USER_INPUT until", s.keeper.Refusal(banMutation, st.Vars{"input": st.Vars{"userId": bob, "until": s.Clock.Now()}}))
	_, after := s.logOf(nil)
	assert.Equal(t, actions, after, "neither an undo nor a refusal adds an entry")
}
