// Package ids makes Snowflake IDs that never repeat, whatever the clocks do.
package ids

import (
	"fmt"
	"hash/crc32"
	"math"
	"time"

	"github.com/bwmarrin/snowflake"

	"madang/internal/ids/base62"
)

// ID is a Snowflake: milliseconds, a node number and a sequence. Zero names nothing.
type ID int64

// Max is above every ID.
const Max ID = math.MaxInt64

// Width is the length of an ID as text.
const Width = 11

// timeShift is the width of the node number and the sequence together.
const timeShift = 22

// nodeShift is the width of the sequence.
const nodeShift = 12

// Time is when the ID was made.
func (id ID) Time() time.Time {
	return time.UnixMilli(int64(id)>>timeShift + snowflake.Epoch).UTC()
}

// TimeOr is Time, unless the row has a time of its own. An imported one may be older than any ID.
func (id ID) TimeOr(own *time.Time) time.Time {
	if own != nil {
		return own.UTC()
	}
	return id.Time()
}

// Node is the node number that the ID was made under.
func (id ID) Node() int { return int(id >> nodeShift & MaxNode) }

// FirstAt is the lowest ID that can be made at t.
func FirstAt(t time.Time) ID {
	return ID(t.UnixMilli()-snowflake.Epoch) << timeShift
}

// String has a fixed width, so that IDs sort as text. They always travel as text, because they do
// not fit the numbers of JavaScript and Lua, or a Redis score.
func (id ID) String() string { return base62.Encode(int64(id), Width) }

// Lanes is the number of partitions of an outbox. Running processes divide the lanes among themselves. Rows
// store their lane, so the number cannot change.
const Lanes = 64

// Lane is the outbox partition of a shard key. It hashes the ID, because the low bits of a Snowflake are
// nearly always zero.
func (id ID) Lane() int { return int(crc32.ChecksumIEEE([]byte(id.String())) % Lanes) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	if !Split(string(text), id) {
		return fmt.Errorf("%q is not an ID", text)
	}
	return nil
}

// Join writes several IDs as one string, which sorts by the first.
func Join(parts ...ID) string { return Prefixed("", parts...) }

// Prefixed is Join after a prefix.
func Prefixed(prefix string, parts ...ID) string {
	text := append(make([]byte, 0, 4*Width), prefix...)
	for _, id := range parts {
		text = base62.Append(text, int64(id), Width)
	}
	return string(text)
}

// Split reads what Join wrote. Unless the text is exactly that many IDs, it zeroes them all.
func Split(text string, parts ...*ID) bool {
	ok := len(text) == len(parts)*Width
	for i := 0; ok && i < len(parts); i++ {
		var n int64
		n, ok = base62.Decode(text[i*Width : (i+1)*Width])
		*parts[i] = ID(n)
	}
	if !ok {
		for _, part := range parts {
			*part = 0
		}
	}
	return ok
}
