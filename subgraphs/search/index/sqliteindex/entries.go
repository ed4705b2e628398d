package sqliteindex

import (
	"context"
	"fmt"
	"strconv"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/subgraphs/search/index"
)

// stored is a row of posts. Its zero value is none.
type stored struct {
	index.Entry
	key    int64
	length int
}

const selectStored = `
	SELECT key, id, shard, is_comment, revision, state, author, length,
		iif(is_comment, 0, (SELECT board FROM threads WHERE article = id))
	FROM posts `

func (s *stored) columns() []any {
	return []any{&s.key, &s.Post.ID, &s.Post.Shard, &s.Post.IsComment, &s.Revision, &s.State, &s.Author, &s.length, &s.Board}
}

func (s *stored) exists() bool { return s.Post != event.PostRef{} }

// lookUp reads the post's tick on each level.
func lookUp(ctx context.Context, from preparer, post event.PostRef) (stored, error) {
	args := []any{post.ID, post.Shard, post.IsComment}
	for _, l := range levels {
		tick := l.tick(post.ID)
		args = append(args, tick.low, tick.high)
	}
	return first(ctx, from, (*stored).columns, selectStored+`
		WHERE id = ? AND shard = ? AND is_comment = ?
			AND (key BETWEEN ? AND ? OR key BETWEEN ? AND ? OR key BETWEEN ? AND ? OR key BETWEEN ? AND ?)
		LIMIT 1`, args...)
}

// Entries implements index.Engine.
func (x *Index) Entries(ctx context.Context, posts []event.PostRef) (map[event.PostRef]index.Entry, error) {
	entries := make(map[event.PostRef]index.Entry, len(posts))
	for _, post := range posts {
		row, err := lookUp(ctx, x.readers, post)
		if err != nil {
			return nil, err
		}
		if row.exists() {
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
