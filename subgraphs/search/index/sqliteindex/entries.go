package sqliteindex

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

// stored is a row of posts.
type stored struct {
	index.Entry
	key    int64
	length int
}

const (
	storedColumns = `key, id, shard, is_comment, revision, state, author, length,
		iif(is_comment, 0, (SELECT board FROM threads WHERE article = id))`
	selectStored = `SELECT ` + storedColumns + ` FROM posts `
)

func (s *stored) columns() []any {
	return []any{&s.key, &s.Post.ID, &s.Post.Shard, &s.Post.IsComment, &s.Revision, &s.State, &s.Author, &s.length, &s.Board}
}

// selectByID reads the tick of each ID in a JSON array on each level but the last, which has an index.
var selectByID = strings.Join(batch.Map(levels[:], func(l level) string {
	low := fmt.Sprintf("%d + (wanted >> %d << %d)", l.base, l.tickBits, l.slotBits)
	found := fmt.Sprintf("ON key BETWEEN %[1]s AND %[1]s + %d", low, 1<<l.slotBits-1)
	if l == levels[len(levels)-1] {
		found = fmt.Sprintf("INDEXED BY crowded_posts ON key >= %d", l.base)
	}
	return `SELECT ` + storedColumns + ` FROM (SELECT value AS wanted FROM json_each(?1)) CROSS JOIN posts ` + found + ` AND id = wanted`
}), " UNION ALL ")

// lookUp leaves out the posts that have no row.
func lookUp(ctx context.Context, from preparer, posts ...event.PostRef) (map[event.PostRef]stored, error) {
	rows, err := all(ctx, from, (*stored).columns, selectByID, jsonArray(batch.Map(posts, func(post event.PostRef) ids.ID { return post.ID })))
	found := make(map[event.PostRef]stored, len(rows))
	for _, row := range rows {
		found[row.Post] = row
	}
	return found, err
}

// Entries implements index.Engine.
func (x *Index) Entries(ctx context.Context, posts []event.PostRef) (map[event.PostRef]index.Entry, error) {
	rows, err := lookUp(ctx, x.readers, posts...)
	if err != nil {
		return nil, err
	}
	entries := make(map[event.PostRef]index.Entry, len(posts))
	for _, post := range posts {
		if row, ok := rows[post]; ok {
			entries[post] = row.Entry
		}
	}
	return entries, nil
}

// Scan implements index.Engine. A cursor is the key to go on from.
func (x *Index) Scan(ctx context.Context, cursor string, limit int) (entries []index.Entry, next string, err error) {
	var from int64
	if cursor != "" {
		if from, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return nil, "", fmt.Errorf("read a place in the search index: %w", err)
		}
	}
	rows, err := all(ctx, x.readers, (*stored).columns, selectStored+`WHERE key >= ? ORDER BY key LIMIT ?`, from, limit+1)
	if err != nil {
		return nil, "", err
	}
	if len(rows) > limit {
		rows, next = rows[:limit], strconv.FormatInt(rows[limit].key, 10)
	}
	return batch.Map(rows, func(row stored) index.Entry { return row.Entry }), next, nil
}
