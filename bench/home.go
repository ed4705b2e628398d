package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
)

// witnesses is how many followers must be able to read a post: the first, one in the middle and the last.
const witnesses = 3

func (b *bench) wideVsNarrowHome(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	homeOf := func(reader dataset.Part) side {
		page := askPage(c.Playing(reader), homeQuery, nil)
		return func() (float64, error) { return c.Latency(ctx, page) }
	}
	unit := fmt.Sprintf("ms following %d and %d", c.WideFollows, dataset.NarrowFollows)
	return ratio(unit, b.size.samples, homeOf(dataset.WideReader), homeOf(dataset.NarrowReader))
}

func (b *bench) celebrityVsOrdinary(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	delayOf := func(author dataset.Part) side {
		return func() (float64, error) {
			delay, err := c.timeUntilRead(ctx, author)
			return delay, cmp.Or(err, b.stores.settle(ctx, c.site.namespace))
		}
	}
	unit := fmt.Sprintf("ms with %d and %d followers", c.Followers, dataset.OrdinaryFollowers)
	return ratio(unit, b.size.slowSamples, delayOf(dataset.Celebrity), delayOf(dataset.Ordinary))
}

// timeUntilRead asks the same readers for either author, as they follow both.
func (c *community) timeUntilRead(ctx context.Context, author dataset.Part) (milliseconds float64, err error) {
	audience, picked := c.Audience(dataset.OrdinaryFollowers), dataset.Spread(witnesses, dataset.OrdinaryFollowers)
	began := time.Now()
	article, err := c.post(ctx, author)
	if err != nil {
		return 0, err
	}
	_, err = load.Times(ctx, witnesses, witnesses, func(ctx context.Context, i int) error {
		newest := load.Request{Token: dataset.Token(audience[picked[i]]), Body: load.Body(newestQuery, arguments{"first": 1})}
		return await(ctx, "a post to reach a follower", func() (bool, error) {
			response, err := c.Fetch(ctx, newest)
			return response.Get("data.homeTimeline.nodes.0.id").Str == article, err
		})
	})
	return load.MillisecondsSince(began), err
}
