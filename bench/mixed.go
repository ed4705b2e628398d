package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/graph"
)

const (
	maxHomeReaders = 1000
	// mixSpells is how long a mixed load lasts, after one more to warm up.
	mixSpells = 4
)

func (b *bench) timelineMix(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	readers, authors := c.HomeReaders(), c.Regulars()
	if len(readers) == 0 {
		return nil, errors.New("no member has a full home timeline")
	}
	rand.Shuffle(len(readers), func(i, j int) { readers[i], readers[j] = readers[j], readers[i] })
	readers = readers[:min(len(readers), maxHomeReaders)]
	_, err = load.Times(ctx, workers, len(readers), func(ctx context.Context, i int) error {
		return c.Do(ctx, askPage(readers[i], homeQuery, nil))
	})
	if err != nil {
		return nil, err
	}
	return b.runMix(ctx, c, func(percentile, member int) load.Request {
		switch {
		case percentile < 60:
			return askPage(readers[rand.IntN(len(readers))], homeQuery, nil)
		case percentile < 90:
			return askPage(member, authorQuery, arguments{"handle": dataset.Handle(authors[rand.IntN(len(authors))])})
		}
		return c.askPost(member, rand.IntN(c.Topics))
	})
}

func (b *bench) boardMix(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	return b.runMix(ctx, c, func(percentile, member int) load.Request {
		article := graph.ArticleID(c.RecentArticle(rand.IntN(c.Recent)))
		switch {
		case percentile < 65:
			return askPage(member, boardQuery, arguments{"slug": dataset.Topic(rand.IntN(c.Topics))})
		case percentile < 80:
			return askAbout(article, member, articleQuery, "comments")
		case percentile < 90:
			return askAbout(article, member, viewMutation, "viewCount")
		case percentile < 96:
			return askLike(article, member)
		case percentile < 99:
			return askAbout(article, member, commentMutation, "id")
		}
		return c.askPost(member, rand.IntN(c.Topics))
	})
}

// runMix gives each arrival a number below 100, by which to choose its kind, and a member to send it.
func (b *bench) runMix(ctx context.Context, c *community, request func(percentile, member int) load.Request) ([]reading, error) {
	// A stride that shares no factor with 100 gives exact shares, and keeps one kind from coming in a run.
	const stride = 37
	work := func(ctx context.Context, number int) error {
		return c.Do(ctx, request(number*stride%100, rand.IntN(c.Members)))
	}
	if _, _, err := load.AtRate(ctx, b.size.rate, b.size.spell, work); err != nil {
		return nil, err
	}
	run, latencies, err := load.AtRate(ctx, b.size.rate, mixSpells*b.size.spell, work)
	detail := fmt.Sprintf("%d requests, arriving at %d a second", run.Done, b.size.rate)
	return []reading{{run.PerSecond(), detail}, {value: load.Median(latencies)}, {value: load.Percentile(latencies, 99)}}, err
}
