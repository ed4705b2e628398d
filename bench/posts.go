package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"madang/bench/load"
	"madang/contract/event"
	"madang/internal/ids"
)

// postedBoards is how many boards the articles are spread over.
const postedBoards = 10

var barePostTables = []string{
	"DROP TABLE IF EXISTS articles, board_counts, outbox",
	"CREATE TABLE articles (id bigint PRIMARY KEY, board_id bigint NOT NULL, author_id bigint NOT NULL, title longtext NOT NULL, body longtext NOT NULL, INDEX (board_id, id))",
	"CREATE TABLE board_counts (id bigint PRIMARY KEY, articles bigint NOT NULL, version bigint NOT NULL)",
	bareOutbox,
}

func (b *bench) postsVsSQL(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	tables := slices.Clone(barePostTables)
	for board := range postedBoards {
		tables = append(tables, fmt.Sprintf("INSERT INTO board_counts VALUES (%d, 0, 0)", board))
	}
	if err := b.stores.execute(ctx, tables...); err != nil {
		return nil, err
	}
	return ratio("articles/s", 1,
		func() (float64, error) { return b.postThroughAPI(ctx, c) },
		func() (float64, error) { return b.postInSQL(ctx) })
}

// postThroughAPI stops the clock only when every consumer has handled every article. The authors have no
// followers, since fan-out has a figure of its own.
func (b *bench) postThroughAPI(ctx context.Context, c *community) (perSecond float64, err error) {
	authors := slices.DeleteFunc(c.Audience(c.Broadcast), func(user int) bool { return user < c.Members })
	began := time.Now()
	run, err := load.Times(ctx, workers, b.size.posts, func(ctx context.Context, number int) error {
		return c.Do(ctx, c.askPost(authors[number%len(authors)], number%postedBoards))
	})
	if err := cmp.Or(err, b.stores.settle(ctx, c.site.namespace)); err != nil {
		return 0, err
	}
	return float64(run.Done) / time.Since(began).Seconds(), nil
}

func (b *bench) postInSQL(ctx context.Context) (perSecond float64, err error) {
	first := int64(ids.FirstAt(time.Now()))
	payload, err := json.Marshal(event.ArticleChange{Body: postBody})
	if err != nil {
		return 0, err
	}
	run, err := load.Times(ctx, workers, b.size.posts, func(ctx context.Context, number int) error {
		id, board := first+int64(number), number%postedBoards
		return b.stores.commit(ctx,
			statement{"INSERT INTO articles VALUES (?, ?, ?, 'A post', ?)", []any{id, board, number, postBody}},
			statement{"INSERT INTO outbox VALUES (?, ?, ?, ?)", []any{id, board, event.ArticleChanged.Name, payload}},
			// Last, so that the lock is held for the shortest time.
			statement{"UPDATE board_counts SET articles = articles + 1, version = version + 1 WHERE id = ?", []any{board}})
	})
	return run.PerSecond(), err
}
