package notification_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

func TestRepeatedEventsAndOwnActsMakeNoMoreNotifications(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, cy := w.signUp("bo"), w.signUp("cy")
	events := []stream.Event{w.commented(bo, "@ana @cy @bo"), w.commented(w.ana, "Mine"), w.followed(bo, w.ana), w.liked(w.ana.User, bo.User)}
	w.Deliver(append(events, events...)...)
	assert.ElementsMatch(t, []string{"COMMENT bo", "FOLLOW bo", "LIKE bo"}, w.unread(w.ana))
	assert.Equal(t, []string{"MENTION bo"}, w.unread(cy))
	assert.Empty(t, w.unread(bo))

	w.ana.Ask(markRead, nil)
	w.Deliver(append(events, w.followed(bo, w.ana), w.liked(bo.User))...)
	assert.Empty(t, w.unread(w.ana), "nor does following or liking again")
}

func TestReplyGoesOnlyToTheAuthorOfItsParent(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, cy := w.signUp("bo"), w.signUp("cy")
	reply, toNobody := w.comment(bo, "@cy"), w.comment(bo, "Below a comment without an author")
	reply.IsReply, reply.ParentAuthor, toNobody.IsReply = true, cy.User, true
	edit := reply
	edit.Kind = event.Edited
	for _, change := range []event.ThreadChange{edit, reply, toNobody} { // The edit overtakes the reply.
		w.Deliver(event.ThreadChanged.Event(w.article.ID, change))
	}
	assert.Equal(t, []string{"REPLY bo"}, w.unread(cy))
	assert.Empty(t, w.unread(w.ana))
}

func TestEditsOfOnePostStopNotifyingAtFiftyUsers(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo := w.signUp("bo")
	body := ""
	for edit := range 6 {
		body = ""
		for i := range 10 {
			handle := fmt.Sprint("user", edit, "_", i)
			w.signUp(handle)
			body += " @" + handle
		}
		article := event.Article{ArticleRef: w.article, Version: edit + 1, Author: bo.User}
		w.Deliver(event.ArticleChanged.Event(0, event.ArticleChange{Article: article, Actor: bo.User, Body: body}))
	}
	assert.Equal(t, 50, w.Rows("notifications WHERE kind = 'MENTION'"))

	edit := w.comment(bo, body)
	edit.Kind = event.Edited
	w.Deliver(event.ThreadChanged.Event(0, edit))
	assert.Equal(t, 60, w.Rows("notifications WHERE kind = 'MENTION'"), "each comment has a limit of its own")
}

func TestLikesOfAPostAreOneNotificationThatANewLikeRenews(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, cy := w.signUp("bo"), w.signUp("cy")
	var events []stream.Event
	for range 20 {
		crowd := make([]ids.ID, 30)
		for i := range crowd {
			crowd[i] = w.NewID()
		}
		events = append(events, w.liked(crowd...), w.liked(crowd[:5]...))
	}
	w.Deliver(events...)
	w.Deliver(w.followed(bo, w.ana))
	assert.Equal(t, []string{"FOLLOW bo", "LIKE ? x600"}, w.unread(w.ana))

	w.ana.Ask(markRead, nil)
	w.Deliver(w.liked(bo.User, cy.User))
	assert.Equal(t, []string{"LIKE cy x602"}, w.unread(w.ana))
	assert.Equal(t, `["LIKE","FOLLOW"]`, w.ana.Ask(listQuery, nil).Get("notifications.nodes.#.kind").Raw)
}

func TestEventsThatNotifyNobodyCostNoQueryAndNoCall(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo := w.signUp("bo")
	statements := w.Statements(func() {
		w.Deliver(
			event.ArticleChanged.Event(0, event.ArticleChange{Article: event.Article{ArticleRef: w.article, Version: 1, Author: bo.User}, Actor: bo.User, Body: "No name"}),
			event.LikesChanged.Event(0, event.LikeChange{Article: w.article, Author: w.ana.User, Likers: []event.Liker{{User: bo.User}}, At: w.NewID()}),
			event.FollowChanged.Event(0, event.Follow{Follower: bo.User, Followed: w.ana.User}),
			w.commented(w.ana, "Under my own article"),
		)
	}, "notifications", "inboxes", "likers")
	assert.Empty(t, statements)
	assert.Empty(t, w.handles.Requests())
	assert.Empty(t, w.texts.Requests())
	assert.Empty(t, w.checks.Requests())
}

func TestEventsFromBeforeTheFirstStartNotifyNobody(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, past := w.signUp("bo"), ids.FirstAt(w.Clock.Now().Add(-time.Second))
	comment := w.comment(bo, "Old")
	comment.Comment = past
	since := w.followed(bo, w.ana)
	w.Clock.Advance(time.Minute)
	w.Restart()
	w.Deliver(
		event.ThreadChanged.Event(0, comment),
		event.ArticleChanged.Event(0, event.ArticleChange{Article: event.Article{ArticleRef: event.ArticleRef{ID: past}, Version: 1, Author: bo.User}, Actor: bo.User, Body: "@ana"}),
		event.LikesChanged.Event(0, event.LikeChange{Article: w.article, Author: w.ana.User, Likers: []event.Liker{{User: bo.User, Liked: true}}}),
		event.FollowChanged.Event(0, event.Follow{Follower: w.NewID(), Followed: w.ana.User, Since: past}),
		event.StaffRuled.Event(0, event.Ruling{Action: past, Kind: event.Ban, Subjects: []event.Subject{{User: w.ana.User}}}),
		since,
	)
	assert.Equal(t, 1, w.Rows("notifications"))
	assert.Equal(t, []string{"FOLLOW bo"}, w.unread(w.ana), "a restart is no new beginning")
}
