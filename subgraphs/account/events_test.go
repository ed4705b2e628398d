package account_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/events/stream"
	"madang/subgraphs/internal/hosttest"
)

func (a accounts) onlyChange(t *testing.T) event.UserChange {
	t.Helper()
	changes := hosttest.Published(a.Host, event.UserChanged)
	require.Len(t, changes, 1)
	return changes[0]
}

func TestEventsSayWhoDidWhatToAnAccount(t *testing.T) {
	t.Parallel()
	a := start(t)
	expect := func(actor string, action event.UserAction, user string) event.User {
		t.Helper()
		change, got := a.onlyChange(t), "the operator"
		if change.Actor != 0 {
			got = graph.UserID(change.Actor)
		}
		assert.Equal(t, []any{actor, action, user}, []any{got, change.Action, graph.UserID(change.ID)})
		return change.User
	}
	admin := a.signIn("admin")
	expect("the operator", event.UserCreated, admin.id)
	ann := a.signUp("ann")
	expect(ann.id, event.UserCreated, ann.id)
	bob := a.signUp("bob")
	expect(bob.id, event.UserCreated, bob.id)

	ann.Ask(updateProfile, vars{"input": vars{"bio": "hello"}})
	assert.Equal(t, "hello", expect(ann.id, event.UserProfileSet, ann.id).Bio)
	ann.Ask(changePassword, vars{"current": password, "new": "another password"})
	expect(ann.id, event.UserPasswordSet, ann.id)
	admin.Ask(setRole, vars{"id": ann.id, "role": "MODERATOR"})
	assert.Equal(t, viewer.Moderator, expect(admin.id, event.UserRoleSet, ann.id).Role)
	ann.Ask(setBanned, vars{"id": bob.id, "banned": true})
	assert.True(t, expect(ann.id, event.UserBannedSet, bob.id).Banned)
	admin.Ask(setBanned, vars{"id": bob.id, "banned": false})
	assert.False(t, expect(admin.id, event.UserBannedSet, bob.id).Banned)
	hosttest.Call(a.Host, call.ResetPassword, call.PasswordReset{Handle: "bob", Password: password})
	expect("the operator", event.UserPasswordSet, bob.id)

	admin.Ask(setBanned, vars{"id": bob.id, "banned": false})
	assert.Empty(t, hosttest.Published(a.Host, event.UserChanged), "a repeat does nothing, so it says nothing")
}

func TestEventWithoutAnActorStillUpdatesTheProfile(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	id, err := json.Marshal(a.onlyChange(t).ID)
	require.NoError(t, err)

	queued := fmt.Sprintf(`{"id": %s, "version": 2, "handle": "admin", "bio": "queued", "role": "ADMIN"}`, id)
	a.Deliver(stream.Event{Topic: event.UserChanged.Name, Payload: json.RawMessage(queued)})

	assert.Equal(t, "queued", admin.Ask(`{ viewer { bio } }`, nil).Get("viewer.bio").Str)
}
