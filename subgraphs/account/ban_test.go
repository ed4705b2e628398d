package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func (s session) user() ids.ID { return graph.ParseUserID(s.id) }

func (s session) ownBan() string {
	return s.Ask(`{ viewer { banned ban { reason } } }`, nil).Get("viewer.[banned,ban.reason]").Raw
}

func (a accounts) banOf(target session, reason string, lasts time.Duration) call.BanOrder {
	order := call.BanOrder{Mark: visibility.Mark{Action: a.NewID()}, User: target.user(), Reason: reason}
	if lasts > 0 {
		order.Until = new(a.Clock.Now().Add(lasts))
	}
	return order
}

func (a accounts) order(ban call.BanOrder) ids.ID { return hosttest.Call(a.Host, call.SetBan, ban) }

func undo(ban call.BanOrder) call.BanOrder {
	ban.Mark.Undone = true
	return ban
}

func TestTimedBansEndByThemselvesAndTheLastToEndIsShown(t *testing.T) {
	t.Parallel()
	a := start(t)
	troll, member := a.signUp("troll"), a.signUp("member")
	long, short := a.banOf(troll, "long", 2*time.Hour), a.banOf(troll, "short", time.Hour)
	assert.Equal(t, ids.FirstAt(*long.Until), a.order(long))
	assert.Equal(t, ids.FirstAt(*short.Until), a.order(short))

	assert.Equal(t, "FORBIDDEN", troll.tryToWrite())
	assert.Equal(t, `[true,"long"]`, troll.ownBan())
	const until = `{ user(handle: "troll") { ban { until } } }`
	assert.Equal(t, long.Until.UnixMilli(), troll.Ask(until, nil).Get("user.ban.until").Time().UnixMilli())
	assert.Equal(t, "null", member.Ask(until, nil).Get("user.ban").Raw)

	a.order(undo(long))
	assert.Equal(t, `[true,"short"]`, troll.ownBan())
	a.Clock.Advance(time.Hour)
	assert.Empty(t, troll.tryToWrite())
	assert.Equal(t, `[false]`, troll.ownBan())
	a.Clock.Advance(time.Minute)
	assert.Equal(t, ids.FirstAt(*short.Until), a.order(undo(short)), "it had ended before the undo")
	assert.Empty(t, hosttest.Published(a.Host, event.StaffActed), "moderation logs its own bans")
}

func TestBanThatOutlastsAllIDsHasNoEndAmongThem(t *testing.T) {
	t.Parallel()
	a := start(t)
	troll := a.signUp("troll")
	assert.Equal(t, ids.Max, a.order(a.banOf(troll, "", 200*365*24*time.Hour)))
	assert.Equal(t, "FORBIDDEN", troll.tryToWrite())
}

func TestUndoOfABanIsFinalInAnyOrder(t *testing.T) {
	t.Parallel()
	a := start(t)
	troll := a.signUp("troll")
	overtaken := a.banOf(troll, "", 0)
	overtaken.HidesProfile = true
	end := a.order(undo(overtaken))
	assert.Less(t, end, ids.Max)
	for _, again := range []call.BanOrder{overtaken, undo(overtaken), overtaken} {
		assert.Equal(t, end, a.order(again))
		assert.Empty(t, troll.tryToWrite())
	}

	repeated := a.banOf(troll, "", 0)
	a.Settle()
	hosttest.Published(a.Host, event.UserChanged)
	apitest.Together(4, func(int) { assert.Equal(t, ids.Max, a.order(repeated)) })
	assert.True(t, a.onlyChange(t).Banned)
	assert.Greater(t, a.order(undo(repeated)), end)
	assert.Empty(t, troll.tryToWrite())
}

func TestLiftedBanStaysLiftedAndItsProfileHiddenUntilTheUndo(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, troll, member := a.signIn("admin"), a.signUp("troll"), a.signUp("member")
	troll.Ask(updateProfile, vars{"input": vars{"displayName": "Buy", "bio": "pills"}})
	profile := func(reader *apitest.Client) string {
		asAuthor := reader.Ask(hosttest.EntityQuery("User", "displayName bio", troll.id), nil).Get("_entities.0")
		assert.JSONEq(t, asAuthor.Raw, reader.Ask(`{ user(handle: "troll") { displayName bio } }`, nil).Get("user").Raw)
		return asAuthor.Get("@values").Raw
	}
	purge := a.banOf(troll, "spam", 0)
	purge.HidesProfile = true
	a.order(purge)
	a.order(a.banOf(troll, "more", time.Hour))

	admin.Ask(setBanned, vars{"id": troll.id, "banned": false})
	lifted := a.order(purge)
	assert.Less(t, lifted, ids.Max)
	assert.Empty(t, troll.tryToWrite())
	const whole, bare = `["Buy","pills"]`, `["troll",null]`
	for reader, want := range map[*apitest.Client]string{troll.Client: whole, admin.Client: whole, member.Client: bare, a.Guest().Client: bare} {
		assert.Equal(t, want, profile(reader))
	}

	assert.Equal(t, lifted, a.order(undo(purge)))
	assert.Equal(t, whole, profile(member.Client))
}

func TestRolesAndBansAreLoggedOnlyWhenTheyChange(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, troll := a.signIn("admin"), a.signUp("troll")
	twice := func(want event.StaffAction, act func()) ids.ID {
		t.Helper()
		act()
		act()
		logged := hosttest.Published(a.Host, event.StaffActed)
		require.Len(t, logged, 1)
		want.ID, want.User = logged[0].ID, troll.user()
		assert.Equal(t, want, logged[0])
		return want.ID
	}
	set := func(banned bool) func() {
		return func() { admin.Ask(setBanned, vars{"id": troll.id, "banned": banned}) }
	}

	a.order(a.banOf(troll, "timed", time.Hour))
	endless := twice(event.StaffAction{Kind: event.Ban, Actor: admin.user()}, set(true))
	assert.Equal(t, `[true,null]`, troll.ownBan())
	a.order(call.BanOrder{Mark: visibility.Mark{Action: endless, Undone: true}, User: troll.user()})
	assert.Equal(t, `[true,"timed"]`, troll.ownBan())
	twice(event.StaffAction{Kind: event.Unban, Actor: admin.user()}, set(false))

	twice(event.StaffAction{Kind: event.SetRole, Actor: admin.user(), Role: viewer.Moderator}, func() {
		admin.Ask(setRole, vars{"id": troll.id, "role": "MODERATOR"})
	})
	twice(event.StaffAction{Kind: event.SetRole, Role: viewer.Admin}, func() {
		hosttest.Call(a.Host, call.AssignRole, call.RoleAssignment{Handle: "TROLL", Role: viewer.Admin})
	})
	assert.Equal(t, viewer.Admin, hosttest.Call(a.Host, call.Identify, troll.token).Role)
}
