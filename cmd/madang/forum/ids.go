package forum

import (
	"time"

	"madang/internal/admin/archive"
	"madang/internal/ids"
)

const (
	// A slot is the IDs of one instant. The seconds since 1990, with this many each, fit the epoch's first day.
	slotSize    = 1 << 19
	counterBits = 20
)

// firstDayEnd is from when on an ID holds a row's own time.
var firstDayEnd = ids.ID(0).Time().Add(24 * time.Hour)

// idMaker gives rows IDs in the order of their times, though they come in any order. Rows of one instant are in the
// order of the calls. It counts those by a hash of the instant: two instants that share a counter only skip IDs.
type idMaker struct {
	used [1 << counterBits]uint32
}

func (m *idMaker) next(at time.Time) ids.ID {
	for {
		first, length := ids.FirstAt(at), time.Millisecond
		if at.Before(firstDayEnd) {
			first, length = ids.ID(at.Unix()-archive.EarliestTime.Unix())*slotSize, time.Second
		}
		const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing.
		if used := &m.used[uint64(first)/slotSize*golden>>(64-counterBits)]; *used < slotSize-1 {
			*used++
			return first + ids.ID(*used)
		}
		at = at.Add(length)
	}
}

// ownTime is a row's time if its ID does not hold that, and otherwise nil.
func ownTime(id ids.ID, at time.Time) *time.Time {
	if id.Time().Equal(at) {
		return nil
	}
	return new(at.UTC())
}
