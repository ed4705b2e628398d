package moderation_test

import (
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/internal/apitest"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/moderation"
	"madang/subgraphs/moderation/api"
)

// births stands in for an owner, which counts its rows by their IDs.
type births struct {
	mu   sync.Mutex
	made []ids.ID
}

func (b *births) set(times ...time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.made = nil
	for _, at := range times {
		b.made = append(b.made, ids.FirstAt(at))
	}
}

func (b *births) count(period call.Period) (count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range b.made {
		if period.First <= id && id < period.End {
			count++
		}
	}
	return count
}

func TestOverviewCountsNinetyDaysOfTheSitesZoneAndCountsThemAgain(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	// The 9th has 23 hours.
	march := func(day, hour int) time.Time { return time.Date(2031, time.March, day, hour, 0, 0, 0, zone) }
	var users, articles, comments births
	users.set(march(9, 0).Add(-time.Millisecond), march(9, 0), march(10, 0).Add(-time.Millisecond), march(10, 0))
	articles.set(march(10, 20), march(10, 21), march(10-89, 0), march(10-90, 23))
	comments.set(march(8, 12))

	h := hosttest.New(t)
	h.Clock.Set(march(10, 22)) // It is the 11th in UTC.
	hosttest.Answer(h, call.CountNewUsers, users.count)
	hosttest.Answer(h, call.CountNewArticles, articles.count)
	owner := hosttest.Answer(h, call.CountNewComments, comments.count)
	h.Start(api.Subgraph(moderation.Settings{TimeZone: zone}))
	staff := h.WithRole(viewer.Moderator)
	days := func() []string {
		answer := staff.Ask(`{ overview { date signUps articles comments } }`, nil)
		return apitest.Strings(answer.Get("overview.#.[date,signUps,articles,comments]"))
	}
	await := func(first string, last ...string) {
		t.Helper()
		apitest.Eventually(t, func(t *assert.CollectT) {
			got := days()
			require.Len(t, got, 90)
			assert.Equal(t, first, got[0])
			assert.Equal(t, last, got[90-len(last):])
		})
	}

	await(`["2030-12-11",null,null,null]`, `["2031-03-10",null,null,null]`)
	h.Clock.Advance(time.Minute)
	await(`["2030-12-11",0,1,0]`, `["2031-03-08",1,0,1]`, `["2031-03-09",2,0,0]`, `["2031-03-10",1,2,0]`)

	comments.set(march(10, 23), march(11, 1))
	h.Clock.Set(march(11, 12))
	await(`["2030-12-12",0,0,0]`, `["2031-03-08",1,0,0]`, `["2031-03-09",2,0,0]`, `["2031-03-10",1,2,1]`, `["2031-03-11",0,0,1]`)
	apitest.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 90, h.Rows("days")) })

	owner.Refuse()
	assert.EqualValues(t, 1, gjson.Get(days()[89], "3").Int(), "a reader asks no owner")
}
