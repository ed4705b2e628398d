package cassandra

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/internal/clock"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// ttls gives what is left of each of a table's rows, and zero for one that never expires.
func (f *fixture) ttls(t *testing.T, table string) (seconds []int) {
	iter := f.OpenCassandra(t).Query("SELECT ttl(board) FROM " + f.keyspace + "." + table).IterContext(t.Context())
	for left := 0; iter.Scan(&left); {
		seconds = append(seconds, left)
	}
	require.NoError(t, iter.Close())
	return seconds
}

func TestHomeRowsLiveForTheRestOfTheRetention(t *testing.T) {
	for name, offset := range map[string]time.Duration{"clock behind": -6 * year, "clock ahead": 20 * year} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			now := clock.NewManual(time.Now().Add(offset))
			f.now = now.Now
			store := f.open(t)
			requireRoundTrip(t, store, entryAt(now.Now().Add(-100*day)))
			expired := entryAt(now.Now().Add(-year - time.Second))
			require.NoError(t, store.Deliver(t.Context(), []ids.ID{reader}, []rows.Entry{expired}))

			require.Equal(t, []int{forever}, f.ttls(t, "posts"))
			home := f.ttls(t, "home")
			require.Len(t, home, 1, "an expired entry is not written")
			require.InDelta(t, (265 * day).Seconds(), home[0], time.Hour.Seconds())

			now.Advance(266 * day)
			entries, err := store.Home(t.Context(), reader, firstPage)
			require.NoError(t, err)
			require.Empty(t, entries)
		})
	}
}

func TestRetentionBeyondCassandrasLastExpiryKeepsRows(t *testing.T) {
	f := newFixture(t)
	f.keep = 100 * year
	requireRoundTrip(t, f.open(t), entryAt(time.Now()))
	require.Equal(t, []int{forever}, f.ttls(t, "home"))
}

func TestIndexOutlivesEveryRowOfItsBucket(t *testing.T) {
	now := clock.NewManual(time.Now())
	r := retention{keep: year, now: now.Now}
	last := ids.FirstAt(homeTables.bucketEnd(ids.FirstAt(now.Now()))) - 1
	first := ids.FirstAt(last.Time().Add(time.Millisecond - homeTables.span))
	require.Equal(t, homeTables.bucket(first), homeTables.bucket(last))
	require.Greater(t, r.lifetime(first).bucket, r.lifetime(last).row)
}

func TestRowInItsLastMomentDoesNotLiveForever(t *testing.T) {
	r := retention{keep: year, now: clock.NewManual(time.Now()).Now}
	require.Equal(t, 1, r.lifetime(r.oldest()).row)
}
