package notification_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

func TestErasureTakesAUserOutAsRecipientAndAsActorAndLateEventsBringNothingBack(t *testing.T) {
	t.Parallel()
	w := start(t)
	bo, leaver := w.signUp("bo"), w.signUp("leaver")
	deletion := func(user ids.ID) stream.Event { return event.AccountDeleted.Event(0, event.Deletion{User: user}) }
	events := []stream.Event{w.commented(leaver, "Hello"), w.commented(bo, "@leaver"), w.followed(leaver, bo), w.liked(bo.User, leaver.User)}
	w.Deliver(events...)
	leaver.Ask(setMailed, vars{"kinds": []string{"LIKE"}})
	assert.Equal(t, 5, w.Rows("notifications"))

	for _, delivery := range [][]stream.Event{{deletion(leaver.User)}, events} {
		w.Deliver(delivery...)
		assert.ElementsMatch(t, []string{"COMMENT bo", "LIKE bo"}, w.unread(w.ana))
		assert.Equal(t, 2, w.Rows("notifications"))
		assert.Equal(t, 1, w.Rows("likers"))
		assert.Zero(t, w.Rows("inboxes WHERE mailed_kinds != '' OR unsubscribe_key != ''"))
	}

	crowd := make([]ids.ID, 600) // More than one chunk.
	for i := range crowd {
		crowd[i] = w.NewID()
	}
	w.Deliver(w.liked(crowd...))
	w.Deliver(deletion(w.ana.User))
	assert.Zero(t, w.Rows("notifications")+w.Rows("likers"))
}
