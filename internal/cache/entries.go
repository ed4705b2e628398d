package cache

import (
	"context"
	"time"
)

// LongValue is the size in bytes above which a value is not read with its row. A reader is told its
// size first, and so can charge it to the operation's memory budget before it is loaded.
const LongValue = 4096

// Entries stores rows of named parts. Each part has its own value, version, freshness and lock.
type Entries interface {
	// Read returns the named parts of each key, in the order of the names.
	Read(ctx context.Context, keys, parts []string) ([][]Entry, error)
	// ReadLong returns the values that Read gave only the size of. One that has gone since is empty.
	ReadLong(ctx context.Context, keys []string, part string) ([]string, error)
	// Claim tries the part's lock in each row, and then reads the part.
	Claim(ctx context.Context, keys []string, part, token string) ([]Claim[Entry], error)
	// Release ends the locks that still hold the token.
	Release(ctx context.Context, keys []string, part, token string) error
	// Put stores each value unless a newer version is there. It then returns that newer value, and
	// otherwise an empty string.
	Put(ctx context.Context, part string, puts []Put) (newer []string, err error)
	// Expire ends the part's freshness and its lock, and keeps its value.
	Expire(ctx context.Context, keys []string, part string) error
	// Forget deletes the part, with its version and its lock.
	Forget(ctx context.Context, keys []string, part string) error
}

// Entry is one part of one row. The zero Entry is a part that is not there.
type Entry struct {
	// JSON is the value. If that is longer than LongValue, JSON is empty and LongSize is its size.
	JSON     string
	LongSize int
	// FreshUntil is in Unix milliseconds. It is zero unless the origin has confirmed the value.
	FreshUntil int64
}

// NewRows makes the empty result of a Read.
func NewRows(keys, parts int) [][]Entry {
	rows, all := make([][]Entry, keys), make([]Entry, keys*parts)
	for i := range rows {
		rows[i] = all[i*parts : (i+1)*parts]
	}
	return rows
}

// Put is one value to store.
type Put struct {
	Key, JSON string
	Version   int
	// KeptFor is the least time for which the row is then kept, unless it is evicted.
	KeptFor time.Duration
	// Token is set if the value is the origin's answer. It is then stored only while the lock holds the
	// token, replaces a value of the same version, and sets FreshUntil. An event has no token and leaves
	// freshness alone, because it could be an old one that has reached an empty cache.
	Token      string
	FreshUntil int64
}
