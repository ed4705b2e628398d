package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/internal/apitest"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func TestStaffListUsersNewestFirstByEachFilter(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, ann, anna, served := a.signIn("admin"), a.signUp("An_n"), a.signUp("anna"), a.signUp("민지")
	a.order(a.banOf(anna, "", 0))
	a.order(a.banOf(served, "", time.Minute))
	a.Clock.Advance(time.Minute)

	for filter, want := range map[string][]string{
		``:                                  {"민지", "anna", "An_n", "admin"},
		`handlePrefix: "ＡＮ"`:                {"anna", "An_n"},
		`handlePrefix: "an_"`:               {"An_n"},
		`handlePrefix: "민"`:                 {"민지"},
		`handlePrefix: "%"`:                 nil,
		`handlePrefix: "a n"`:               nil,
		`role: ADMIN`:                       {"admin"},
		`banned: true`:                      {"anna"},
		`banned: false, role: MEMBER`:       {"민지", "An_n"},
		`banned: false, handlePrefix: "an"`: {"An_n"},
	} {
		var got []string
		query := `query($after: String) { users(first: 3, after: $after, ` + filter + `) { nodes { handle } pageInfo { hasNextPage endCursor } } }`
		for _, page := range apitest.PageFields(admin.Pages(query, vars{}, "users"), "handle") {
			got = append(got, page...)
		}
		assert.Equal(t, want, got, filter)
	}
	assert.Equal(t, "STAFF_ONLY", ann.Reason(`{ users { __typename } }`, nil))
	assert.Equal(t, "SIGNED_OUT", a.Guest().Reason(`{ users { __typename } }`, nil))

	assert.Equal(t, 2, hosttest.Call(a.Host, call.CountNewUsers, call.Period{First: ann.user(), End: served.user()}))
	loaded := hosttest.Call(a.Host, call.LoadUsers, []ids.ID{1, anna.user()})
	require.Len(t, loaded, 2)
	assert.Nil(t, loaded[0])
	assert.True(t, loaded[1].IsBannedAt(a.Clock.Now()))
}
