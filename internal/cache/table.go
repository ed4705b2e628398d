package cache

import (
	"context"

	"madang/internal/budget"
)

// Table is a row for each key. A row's parts have their own origins, versions and freshness, and are
// read together.
type Table[K comparable] struct {
	store *Store
	kind  string
	id    func(K) string
	// parts holds the names of the parts, in the order of a row's entries.
	parts []string
}

// NewTable makes a table, to which NewPart adds parts.
func NewTable[K comparable](store *Store, kind string, id func(K) string) *Table[K] {
	return &Table[K]{store: store, kind: kind, id: id}
}

// rowKey is the backend's name for a key's row.
func (t *Table[K]) rowKey(key K) string { return t.store.Key(t.kind, t.id(key)) }

// Row is what the cache held for a key when it was read.
type Row[K comparable] struct {
	Key K
	*held
}

// held is a row without its key's type. Its entries are nil if they were not read.
type held struct {
	rowKey  string
	entries []Entry
}

// Read fetches every part of each key in one round trip. If the cache is down the rows are empty, and
// their parts will come from the origins.
func (t *Table[K]) Read(ctx context.Context, keys []K) []Row[K] {
	// A page's articles often share their board, or an author.
	rows, distinct := make([]Row[K], len(keys)), make([]held, len(keys))
	byKey, rowKeys := make(map[K]*held, len(keys)), make([]string, 0, len(keys))
	for i, key := range keys {
		row := byKey[key]
		if row == nil {
			row = &distinct[len(rowKeys)]
			byKey[key], rowKeys = row, append(rowKeys, t.rowKey(key))
		}
		rows[i] = Row[K]{key, row}
	}
	for i, entries := range t.store.readRows(ctx, rowKeys, t.parts) {
		distinct[i] = held{rowKeys[i], entries}
	}
	return rows
}

// readRows charges what it reads to the operation's memory budget. If that is spent already the rows
// are nil, and the refusal comes again when a part is taken out of them.
func (s *Store) readRows(ctx context.Context, keys, parts []string) [][]Entry {
	rows := make([][]Entry, len(keys))
	_ = budget.Load(ctx, func() (bytes int, err error) {
		rows, _ = s.Entries.Read(ctx, keys, parts) // A failed read is a cold one.
		for _, row := range rows {
			for _, entry := range row {
				bytes += len(entry.JSON)
			}
		}
		return bytes, nil
	})
	return rows
}
