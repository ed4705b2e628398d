package notification_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/apitest"
	"madang/internal/events/stream"
)

func TestListAndCountLookPastWhatIsHiddenAndTheCountStopsAtAHundred(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, spammer := w.signUp("bo"), w.signUp("spammer")
	var wanted, spam, hides []stream.Event
	for range 110 {
		wanted = append(wanted, w.commented(bo, "Hello"))
	}
	for range 500 {
		comment := w.comment(spammer, "Buy")
		spam, hides = append(spam, event.ThreadChanged.Event(0, comment)), append(hides, w.hide(comment))
	}
	w.Deliver(wanted...)
	w.Deliver(append(spam, hides[0])...)

	w.RequireSeeks(w.Statements(func() {
		assert.Equal(t, slices.Repeat([]string{"COMMENT bo"}, 100), w.unread(w.ana))
	}, "notifications"))
	pages := apitest.PageFields(w.ana.Pages(listQuery, vars{"first": 55}, "notifications"), "id")
	assert.Len(t, pages, 2)
	all := slices.Concat(pages...)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(all))), 110)

	left := func(ids any) int64 {
		return w.ana.Ask(markRead, vars{"ids": ids}).Get("markNotificationsRead.unreadCount").Int()
	}
	bo.Ask(markRead, vars{"ids": all})
	assert.EqualValues(t, 100, left([]string{}))
	assert.EqualValues(t, 90, left(append(all[:20:20], "no ID")))
	assert.Equal(t, "BAD_USER_INPUT ids", w.ana.Refusal(markRead, vars{"ids": make([]string, 1001)}))
	assert.Zero(t, left(nil))
	assert.Zero(t, w.Rows("notifications WHERE seen = 0"))
}

func TestBlockTakesAUserOutOfListAndLikers(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, cy, pest := w.signUp("bo"), w.signUp("cy"), w.signUp("pest")
	w.Deliver(w.commented(pest, "Before"))
	w.Deliver(w.liked(bo.User, cy.User, pest.User))
	w.setBlocked(w.ana, pest, true)
	w.Deliver(w.commented(pest, "Meanwhile"), w.followed(pest, w.ana))
	assert.Equal(t, []string{"LIKE cy x2"}, w.unread(w.ana))

	w.setBlocked(w.ana, bo, true)
	assert.Equal(t, []string{"LIKE cy"}, w.unread(w.ana))
	w.setBlocked(w.ana, cy, true)
	assert.Empty(t, w.unread(w.ana))
	w.setBlocked(w.ana, pest, false)
	assert.Equal(t, []string{"LIKE pest", "COMMENT pest"}, w.unread(w.ana), "what came during the block stays away")
}

func TestLiveCountFollowsEveryChange(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo := w.signUp("bo")
	comment := w.comment(bo, "Hello")
	w.Deliver(event.ThreadChanged.Event(0, comment), w.commented(bo, "Again"))
	const watch = `subscription { unreadNotificationCount }`
	bell := w.ana.Subscribe(watch, nil)
	next := func() string { return bell.Next().Get("data.unreadNotificationCount").Raw }
	setReaders := func(readers visibility.Audience) {
		w.Deliver(w.articles.Change(w.article, func(a *call.ArticleState) { a.Readers = readers }))
	}
	assert.Equal(t, "2", next())
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() { w.Deliver(w.followed(bo, w.ana)) }, "3"},
		{func() { w.Deliver(w.hide(comment)) }, "2"},
		{func() { setReaders(visibility.Staff) }, "1"},
		{func() { setReaders(visibility.Members) }, "2"},
		{func() { w.setBlocked(w.ana, bo, true) }, "0"},
		{func() { w.setBlocked(w.ana, bo, false) }, "2"},
		{func() { w.ana.Ask(markRead, nil) }, "0"},
	} {
		step.change()
		assert.Equal(t, step.want, next())
	}
	assert.Equal(t, "UNAUTHENTICATED", w.Guest().Subscribe(watch, nil).Next().Get("errors.0.extensions.code").Str)
}

func TestNotificationsLastNinetyDays(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	w := start(t)
	bo, cy := w.signUp("bo"), w.signUp("cy")
	w.Deliver(w.followed(bo, w.ana), w.liked(bo.User))
	w.Clock.Advance(89 * day)
	assert.Len(t, w.unread(w.ana), 2)
	w.Deliver(w.liked(cy.User))

	w.Clock.Advance(2 * day)
	assert.Equal(t, []string{"LIKE cy x2"}, w.unread(w.ana))
	apitest.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 1, w.Rows("notifications")) })
	assert.Equal(t, 2, w.Rows("likers"))

	w.Clock.Advance(89 * day)
	assert.Empty(t, w.unread(w.ana))
	apitest.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, w.Rows("notifications")+w.Rows("likers")) })
}
