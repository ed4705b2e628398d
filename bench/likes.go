package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/contract/event"
	"madang/internal/ids"
)

const bareOutbox = "CREATE TABLE outbox (id bigint PRIMARY KEY, shard_key bigint NOT NULL, topic varchar(255) NOT NULL, payload mediumblob NOT NULL)"

var bareLikeTables = []string{
	"DROP TABLE IF EXISTS likes, like_counts, outbox",
	"CREATE TABLE likes (id bigint PRIMARY KEY, article_id bigint NOT NULL, user_id bigint NOT NULL, UNIQUE (article_id, user_id))",
	"CREATE TABLE like_counts (id bigint PRIMARY KEY, likes bigint NOT NULL, version bigint NOT NULL)",
	bareOutbox,
}

func (b *bench) likesVsSQL(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	if err := b.stores.execute(ctx, bareLikeTables...); err != nil {
		return nil, err
	}
	return ratio("likes/s", 1,
		func() (float64, error) { return b.likeThroughAPI(ctx, c) },
		func() (float64, error) { return b.likeInSQL(ctx) })
}

func (b *bench) likeThroughAPI(ctx context.Context, c *community) (perSecond float64, err error) {
	article, err := c.post(ctx, dataset.Loner)
	if err != nil {
		return 0, err
	}
	run, err := b.likeByAll(ctx, c, article)
	if err != nil {
		return 0, err
	}
	// Events that are left would slow the other side's turn.
	return run.PerSecond(), cmp.Or(b.stores.settle(ctx, c.site.namespace), c.expectLikes(ctx, article, run.Done))
}

func (b *bench) likeByAll(ctx context.Context, c *community, article string) (load.Run, error) {
	like := askLike(article, 0)
	return load.Times(ctx, workers, b.size.likes, func(ctx context.Context, member int) error {
		return c.Do(ctx, load.Request{Token: dataset.Token(member), Body: like.Body, Check: like.Check})
	})
}

func (b *bench) likeInSQL(ctx context.Context) (perSecond float64, err error) {
	article := ids.FirstAt(time.Now())
	if _, err := b.stores.sql.ExecContext(ctx, "INSERT INTO like_counts VALUES (?, 0, 0)", int64(article)); err != nil {
		return 0, err
	}
	payload, err := json.Marshal(event.LikeChange{Article: event.ArticleRef{ID: article}})
	if err != nil {
		return 0, err
	}
	run, err := load.Times(ctx, workers, b.size.likes, func(ctx context.Context, user int) error {
		id := int64(article) + int64(user)
		return b.stores.commit(ctx,
			statement{"INSERT INTO likes VALUES (?, ?, ?)", []any{id, int64(article), user}},
			statement{"INSERT INTO outbox VALUES (?, ?, ?, ?)", []any{id, int64(article), event.LikesChanged.Name, payload}},
			// Last, so that the lock is held for the shortest time.
			statement{"UPDATE like_counts SET likes = likes + 1, version = version + 1 WHERE id = ?", []any{int64(article)}})
	})
	if err != nil {
		return 0, err
	}
	var counted int
	err = b.stores.sql.QueryRowContext(ctx, "SELECT likes FROM like_counts WHERE id = ?", int64(article)).Scan(&counted)
	if err == nil && counted != run.Done {
		err = fmt.Errorf("bare SQL counted %d likes of %d", counted, run.Done)
	}
	return run.PerSecond(), err
}

type statement struct {
	text string
	args []any
}

// commit runs statements in one transaction.
func (s *stores) commit(ctx context.Context, statements ...statement) error {
	tx, err := s.sql.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.
	for _, one := range statements {
		if _, err := tx.ExecContext(ctx, one.text, one.args...); err != nil {
			return err
		}
	}
	return tx.Commit()
}
