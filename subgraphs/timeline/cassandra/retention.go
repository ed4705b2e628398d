package cassandra

import (
	"math"
	"time"

	"madang/internal/clock"
	"madang/internal/ids"
)

// forever is the TTL of a row that never expires.
const forever = 0

// lastExpiry is a day short of the latest expiry that Cassandra's default storage format can hold.
// It refuses a TTL that reaches further.
var lastExpiry = time.Unix(math.MaxInt32, 0).Add(-day)

// lifetime is the TTLs, in seconds, of a row and of its bucket's entry in the index.
type lifetime struct{ row, bucket int }

// retention says how long home rows live. It counts from the article and not from the write, so
// that neither a backfill nor a repeat extends a row's life.
type retention struct {
	keep time.Duration
	now  clock.Clock
}

// oldest is the lowest ID that is still kept.
func (r retention) oldest() ids.ID {
	horizon := r.now().Add(-r.keep)
	if horizon.Before(ids.ID(0).Time()) {
		return 0
	}
	return ids.FirstAt(horizon)
}

// lifetime lets the index outlive any row that the bucket can get, so that it is written only once.
// The extra day is for clocks that disagree.
func (r retention) lifetime(article ids.ID) lifetime {
	return lifetime{row: r.ttl(article.Time()), bucket: r.ttl(homeTables.bucketEnd(article).Add(day))}
}

func (r retention) ttl(from time.Time) int {
	left := from.Add(r.keep).Sub(r.now())
	if left > time.Until(lastExpiry) { // The server counts in real time.
		return forever
	}
	return max(1, int(math.Ceil(left.Seconds())))
}
