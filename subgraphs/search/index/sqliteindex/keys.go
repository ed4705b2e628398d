package sqliteindex

import (
	"context"
	"fmt"

	"madang/internal/ids"
)

// A post's key is its rowid in FTS5, which lists matches in the order of their rowids, and stores for every term
// of every post the distance to the rowid before. So keys should be in the order of time, for a search to stop
// at the end of a page, and close together, for the index to be small. IDs are in order, but so far apart that they
// would make a Korean index twice as large. A counter is dense, but posts are not indexed in order.
//
// So time is cut into ticks, each with a number of slots, and a post takes the next free slot in its tick. Keys are
// then in order, except within a tick. When a tick is full, its posts go to the next level, which is another
// range of keys with shorter ticks.
type level struct {
	// base is its lowest key. A tick is the IDs that are equal but for their lowest tickBits.
	base               int64
	tickBits, slotBits int
}

var levels = [...]level{
	{base: 0, tickBits: 42, slotBits: 7},        // 128 posts in 17 minutes
	{base: 1 << 35, tickBits: 35, slotBits: 7},  // in 8 seconds
	{base: 1 << 42, tickBits: 28, slotBits: 7},  // in 64 milliseconds
	{base: 1 << 61, tickBits: 22, slotBits: 20}, // a million in a millisecond
}

// keyRange includes both ends.
type keyRange struct{ low, high int64 }

// keys is those of the ticks from one ID's to another's.
func (l level) keys(from, to ids.ID) keyRange {
	return keyRange{
		low:  l.base + int64(from)>>l.tickBits<<l.slotBits,
		high: l.base + (int64(to)>>l.tickBits+1)<<l.slotBits - 1,
	}
}

func (l level) tick(id ids.ID) keyRange { return l.keys(id, id) }

func newKey(ctx context.Context, tx *transaction, id ids.ID) (int64, error) {
	for _, l := range levels {
		tick := l.tick(id)
		key, err := first(ctx, tx, single[int64], `SELECT coalesce(max(key) + 1, ?1) FROM posts WHERE key BETWEEN ?1 AND ?2`, tick.low, tick.high)
		if err != nil || key <= tick.high {
			return key, err
		}
	}
	return 0, fmt.Errorf("the search index has no room for another post of %v", id.Time())
}
