package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/internal/worker"
)

const (
	subscribersPerArticle = 100
	// mergeInterval is a little more than the time in which an article's changes are merged.
	mergeInterval = 300 * time.Millisecond
	likeCountPath = "articleCounts.likeCount"
)

// audience is subscribers to the counts of new articles, which they take in turn.
type audience struct {
	articles      []string
	subscriptions []*load.Subscription
}

func (c *community) newAudience(ctx context.Context, articles, subscribers int) (*audience, error) {
	a := &audience{articles: make([]string, articles), subscriptions: make([]*load.Subscription, subscribers)}
	_, err := load.Times(ctx, workers, articles, func(ctx context.Context, i int) (err error) {
		a.articles[i], err = c.post(ctx, dataset.Loner)
		return err
	})
	return a, err
}

// join returns once each subscriber has the first counts.
func (a *audience) join(ctx context.Context, s *server) error {
	_, err := load.Times(ctx, workers, len(a.subscriptions), func(ctx context.Context, member int) (err error) {
		counts := load.Body(countsSubscription, arguments{"id": a.articles[member%len(a.articles)]})
		if a.subscriptions[member], err = s.Subscribe(ctx, load.Request{Token: dataset.Token(member), Body: counts}); err != nil {
			return err
		}
		return a.subscriptions[member].Await(ctx, likeCountPath, 0)
	})
	return err
}

// hearLikes likes each article, and returns once each subscriber knows.
func (a *audience) hearLikes(ctx context.Context, s *server) error {
	for _, article := range a.articles {
		if err := s.Do(ctx, askLike(article, 0)); err != nil {
			return err
		}
	}
	for _, subscription := range a.subscriptions {
		if err := subscription.Await(ctx, likeCountPath, 1); err != nil {
			return err
		}
	}
	return nil
}

func (a *audience) leave() {
	for _, subscription := range a.subscriptions {
		if subscription != nil {
			subscription.Close()
		}
	}
}

func (b *bench) subscriberDelay(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	a, err := c.newAudience(ctx, b.size.samples, b.size.samples)
	if err != nil {
		return nil, err
	}
	defer a.leave()
	if err := cmp.Or(a.join(ctx, c.server), b.stores.settle(ctx, c.site.namespace)); err != nil {
		return nil, err
	}
	worker.Sleep(ctx, mergeInterval)
	delays := make([]float64, len(a.articles))
	for i, article := range a.articles {
		began := time.Now()
		// The subscriber may hear before the writer has an answer.
		_, err := load.Times(ctx, 2, 2, func(ctx context.Context, role int) error {
			if role == 0 {
				return c.Do(ctx, askLike(article, 0))
			}
			err := a.subscriptions[i].Await(ctx, likeCountPath, 1)
			delays[i] = load.MillisecondsSince(began)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	detail := fmt.Sprintf("%d likes, from before their commits", len(delays))
	return []reading{{load.Median(delays), detail}, {load.Percentile(delays, 99), detail}}, nil
}

func (b *bench) subscriberMemory(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	kilobytes, err := repeat(rounds, func() (float64, error) { return b.kilobytesPerSubscriber(ctx, c) })
	return []reading{{load.Median(kilobytes), fmt.Sprintf("%d subscribers; rounds of %.1f", b.size.subscribers, kilobytes)}}, err
}

// kilobytesPerSubscriber starts another copy of the site, as one that has been under load has free
// memory to put subscribers in.
func (b *bench) kilobytesPerSubscriber(ctx context.Context, c *community) (float64, error) {
	a, err := c.newAudience(ctx, b.size.subscribers/subscribersPerArticle, b.size.subscribers)
	if err != nil {
		return 0, err
	}
	fresh, err := b.serve(ctx, c.site)
	if err != nil {
		return 0, err
	}
	defer fresh.stop()
	defer a.leave()
	before, badBefore := fresh.process.Resident()
	if err := cmp.Or(badBefore, a.join(ctx, fresh)); err != nil {
		return 0, err
	}
	if err := a.hearLikes(ctx, fresh); err != nil {
		return 0, err
	}
	after, err := fresh.process.Resident()
	return (after - before) / kilobyte / float64(b.size.subscribers), err
}
