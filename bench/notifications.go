package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/contract/event"
	"madang/internal/worker"
)

const (
	replyMutation    = `mutation($id: ID!, $parent: ID!) { createComment(input: {articleId: $id, parentId: $parent, body: "A reply."}) { comment { id } } }`
	markReadMutation = `mutation { markNotificationsRead { unreadCount } }`
	unreadQuery      = `{ notifications(unreadOnly: true) { nodes { actorCount } } }`
	bellSubscription = `subscription { ` + bellPath + ` }`
	bellPath         = "unreadNotificationCount"
)

func askMarkRead(user int) load.Request {
	return ask(user, markReadMutation, nil, `"unreadCount":0`, 1)
}

// bellDelay times replies to members who have a page open.
func (b *bench) bellDelay(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	article, err := c.post(ctx, dataset.Loner)
	if err != nil {
		return nil, err
	}
	pages, parents := &audience{subscriptions: make([]*load.Subscription, b.size.samples)}, make([]string, b.size.samples)
	defer pages.leave()
	_, err = load.Times(ctx, workers, len(parents), func(ctx context.Context, member int) error {
		comment, err := c.Fetch(ctx, askAbout(article, member, commentMutation, "id"))
		if err := cmp.Or(err, c.Do(ctx, askMarkRead(member))); err != nil {
			return err
		}
		parents[member] = comment.Get("data.createComment.comment.id").Str
		if pages.subscriptions[member], err = c.Subscribe(ctx, load.Request{Token: dataset.Token(member), Body: load.Body(bellSubscription, nil)}); err != nil {
			return err
		}
		return pages.subscriptions[member].Await(ctx, bellPath, 0)
	})
	if err := cmp.Or(err, b.stores.settle(ctx, c.site.namespace)); err != nil {
		return nil, err
	}
	worker.Sleep(ctx, mergeInterval)
	delays := make([]float64, len(parents))
	for member, parent := range parents {
		began := time.Now()
		if err := c.Do(ctx, ask(member+1, replyMutation, arguments{"id": article, "parent": parent}, `"id":`, 1)); err != nil {
			return nil, err
		}
		if err := pages.subscriptions[member].Await(ctx, bellPath, 1); err != nil {
			return nil, err
		}
		delays[member] = load.MillisecondsSince(began)
	}
	detail := fmt.Sprintf("%d replies, from before their commits", len(delays))
	return []reading{{load.Median(delays), detail}, {load.Percentile(delays, 99), detail}}, nil
}

// likesUnnotifiedVsNotified says by how much notifying the author slows the likes of one article.
func (b *bench) likesUnnotifiedVsNotified(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	return ratio("likes/s", 2,
		func() (float64, error) { return b.likeAndCountNotifications(ctx, c, patience) },
		func() (float64, error) { return b.likeAndCountNotifications(ctx, c, 0) })
}

// likeAndCountNotifications has the broker keep the likes' events from the notification subgraph for a while, and at
// most until the last like has returned. It fails unless they then make one notification, which counts them all.
func (b *bench) likeAndCountNotifications(ctx context.Context, c *community, pause time.Duration) (perSecond float64, err error) {
	author, stream := c.Playing(dataset.Loner), c.site.namespace+"_"+event.LikesChanged.Name
	article, err := c.post(ctx, dataset.Loner)
	if err := cmp.Or(err, c.Do(ctx, askMarkRead(author))); err != nil {
		return 0, err
	}
	if _, err := b.stores.jetStream.PauseConsumer(ctx, stream, "notification", time.Now().Add(pause)); err != nil {
		return 0, err
	}
	run, err := b.likeByAll(ctx, c, article)
	_, badResume := b.stores.jetStream.ResumeConsumer(ctx, stream, "notification")
	if err := cmp.Or(err, badResume, b.stores.settle(ctx, c.site.namespace)); err != nil {
		return 0, err
	}
	return run.PerSecond(), c.Do(ctx, ask(author, unreadQuery, nil, fmt.Sprintf(`"nodes":[{"actorCount":%d}]`, run.Done), 1))
}
