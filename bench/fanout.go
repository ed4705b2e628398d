package main

import (
	"cmp"
	"context"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/internal/ids"
)

const (
	// broadcasts is how many articles are fanned out in a round.
	broadcasts = 8
	// checkedFollowers is how many of their readers are then asked whether they have them all.
	checkedFollowers = 10
	// driverWorkers is as many inserts as a process of Madang has in flight.
	driverWorkers = 128
)

func (b *bench) fanOutVsDriver(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	keyspace := b.stores.bare()
	for _, statement := range []string{
		"CREATE KEYSPACE IF NOT EXISTS " + keyspace + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
		"CREATE TABLE IF NOT EXISTS " + keyspace + `.home (owner bigint, bucket int, article bigint, board bigint, author bigint,
			PRIMARY KEY ((owner, bucket), article)) WITH CLUSTERING ORDER BY (article DESC)`,
	} {
		if err := b.stores.cassandra.Query(statement).ExecContext(ctx); err != nil {
			return nil, err
		}
	}
	return ratio("rows/s", 1,
		func() (float64, error) { return b.fanOutThroughAPI(ctx, c) },
		func() (float64, error) { return b.fanOutByDriver(ctx, c) })
}

func (b *bench) fanOutThroughAPI(ctx context.Context, c *community) (rowsPerSecond float64, err error) {
	articles := make([]string, broadcasts)
	began := time.Now()
	_, err = load.Times(ctx, broadcasts, broadcasts, func(ctx context.Context, i int) (err error) {
		articles[i], err = c.post(ctx, dataset.Broadcaster)
		return err
	})
	if err := cmp.Or(err, b.stores.settle(ctx, c.site.namespace)); err != nil {
		return 0, err
	}
	run := load.Run{Done: broadcasts * c.Broadcast, Took: time.Since(began)}
	audience := c.Audience(c.Broadcast)
	for _, i := range dataset.Spread(checkedFollowers, len(audience)) {
		newest := ask(audience[i], newestQuery, arguments{"first": broadcasts}, `"id":`, broadcasts)
		response, err := c.Fetch(ctx, newest)
		for _, article := range articles {
			err = cmp.Or(err, holds(article, 1)([]byte(response.Raw)))
		}
		if err != nil {
			return 0, err
		}
	}
	return run.PerSecond(), nil
}

func (b *bench) fanOutByDriver(ctx context.Context, c *community) (rowsPerSecond float64, err error) {
	insert := "INSERT INTO " + b.stores.bare() + ".home (owner, bucket, article, board, author) VALUES (?, 0, ?, ?, ?) USING TTL 31536000"
	audience, first := c.Audience(c.Broadcast), int64(ids.FirstAt(time.Now()))
	board, author := int64(c.Board(c.SideBoard())), int64(c.User(c.Playing(dataset.Broadcaster)))
	run, err := load.Times(ctx, driverWorkers, broadcasts*len(audience), func(ctx context.Context, row int) error {
		reader, article := int64(c.User(audience[row%len(audience)])), first+int64(row/len(audience))
		return b.stores.cassandra.Query(insert, reader, article, board, author).ExecContext(ctx)
	})
	return run.PerSecond(), err
}
