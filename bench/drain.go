package main

import (
	"context"
	"fmt"
	"time"

	"madang/bench/load"
	"madang/graph"
)

// drainVsWrites works on the unliked articles. One with n likes always has those of the first n users,
// so that every like is a new one, in a kept site too.
func (b *bench) drainVsWrites(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	var handled, relayed comparison
	for range rounds {
		writes, err := b.peakWrites(ctx, c)
		if err != nil {
			return nil, err
		}
		relay, whole, err := b.drain(ctx, c)
		if err != nil {
			return nil, err
		}
		handled.add(whole.PerSecond(), writes.PerSecond())
		relayed.add(relay.PerSecond(), writes.PerSecond())
	}
	events := c.Unliked * backlogPerArticle
	return []reading{
		handled.reading(fmt.Sprintf("a second, until %d events are handled", events)),
		relayed.reading("a second, until the outbox is empty"),
	}, nil
}

// peakWrites likes each article once, so that no write waits for another's lock.
func (b *bench) peakWrites(ctx context.Context, c *community) (load.Run, error) {
	counts, err := b.readLikeCounts(ctx, c)
	if err != nil {
		return load.Run{}, err
	}
	run, err := load.Times(ctx, workers, len(counts), func(ctx context.Context, i int) error {
		likes := counts[i].Likes.Value
		given := arguments{"id": graph.ArticleID(counts[i].Article)}
		return c.Do(ctx, ask(likes, likeMutation, given, fmt.Sprintf(`"likeCount":%d}`, likes+1), 1))
	})
	if err != nil {
		return run, err
	}
	return run, b.stores.settle(ctx, c.site.namespace)
}

// drain times a backlog until the relay has published it, and until every consumer has handled it.
func (b *bench) drain(ctx context.Context, c *community) (relay, whole load.Run, err error) {
	counts, err := b.readLikeCounts(ctx, c)
	if err != nil {
		return relay, whole, err
	}
	if err := b.commitBacklog(ctx, c, counts); err != nil {
		return relay, whole, err
	}
	began, events := time.Now(), len(counts)*backlogPerArticle
	if err := await(ctx, "the relay", func() (bool, error) { return b.stores.outboxesAreEmpty(ctx, c.likeDatabase()) }); err != nil {
		return relay, whole, err
	}
	relay = load.Run{Done: events, Took: time.Since(began)}
	if err := b.stores.settle(ctx, c.site.namespace); err != nil {
		return relay, whole, err
	}
	whole = load.Run{Done: events, Took: time.Since(began)}
	return relay, whole, b.expectTallies(ctx, c, counts)
}
