package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/graph"
	"madang/internal/worker"
)

const (
	purgeMutation = `mutation($id: ID!) { it: banUser(input: {userId: $id, hidePosts: true}) { action { id } } }`
	undoMutation  = `mutation($id: ID!) { it: undoModeration(id: $id) { action { id } } }`
	actionQuery   = `query($id: ID!) { moderationAction(id: $id) { finished progress } }`
	spamQuery     = `query($id: ID!, $handle: String!) {
		article(id: $id) { likeCount commentCount } user(handle: $handle) { articles(first: 1) { nodes { id } } } }`

	// writesBeside is how many writes a second members send: articles, comments and likes in turn.
	writesBeside = 30
	actionPoll   = 100 * time.Millisecond
)

// spammed is the running site of a purge.
type spammed struct {
	*dataset.Spammed
	*server
	spell time.Duration
}

func (b *bench) purge(ctx context.Context) ([]reading, error) {
	site := b.embeddedSite("spammed")
	s := spammed{Spammed: &dataset.Spammed{Deeds: b.size.purged}, spell: b.size.spell}
	err := b.load(ctx, site, fmt.Sprint(s.Deeds, " posts and likes of a spammer"), &s.Epoch, s.Export)
	if err != nil {
		return nil, err
	}
	if s.server, err = b.serve(ctx, b.profiled(site, embeddedPort)); err != nil {
		return nil, err
	}
	defer s.stop()

	var quiet []float64
	for range 2 { // The first warms up.
		if quiet, err = s.writeWhile(ctx, func(ctx context.Context) error { worker.Sleep(ctx, b.size.warmUp); return nil }); err != nil {
			return nil, err
		}
	}
	var readings []reading
	var beside []float64
	id := graph.UserID(s.User(dataset.Spammer))
	for shown, mutation := range []string{purgeMutation, undoMutation} {
		latencies, err := s.writeWhile(ctx, func(ctx context.Context) (err error) {
			began := time.Now()
			if id, err = s.moderate(ctx, mutation, id); err != nil {
				return err
			}
			readings = append(readings, reading{time.Since(began).Seconds(), fmt.Sprint(s.Deeds, " posts and as many likes")})
			return s.awaitSpam(ctx, shown)
		})
		if err != nil {
			return nil, err
		}
		beside = append(beside, latencies...)
	}
	slowest, usual := slices.Max(beside), load.Median(quiet)
	return append(readings, reading{slowest - usual, fmt.Sprintf("%.0f ms, the slowest of %d writes (median %.1f, p99 %.0f), less a quiet median of %.1f (slowest %.0f)",
		slowest, len(beside), load.Median(beside), load.Percentile(beside, 99), usual, slices.Max(quiet))}), nil
}

// moderate returns the action's ID once that is finished.
func (s spammed) moderate(ctx context.Context, mutation, id string) (action string, err error) {
	response, err := s.Fetch(ctx, askAbout(id, dataset.Moderator, mutation, "id"))
	if err != nil {
		return "", err
	}
	action = response.Get("data.it.action.id").Str
	return action, await(ctx, "the action to finish", func() (bool, error) {
		response, err := s.Fetch(ctx, askAbout(action, dataset.Moderator, actionQuery, "finished"))
		if !response.Get("data.moderationAction.finished").Bool() {
			worker.Sleep(ctx, actionPoll)
			return false, err
		}
		if reached := int(response.Get("data.moderationAction.progress").Int()); reached != 2*s.Deeds {
			return false, fmt.Errorf("the action went through %d posts and likes, not %d", reached, 2*s.Deeds)
		}
		return true, nil
	})
}

// untouched is the newest article with spam. Members leave it alone, so its counts are the spammer's.
func (s spammed) untouched() int { return s.Deeds - 2 }

// awaitSpam waits until readers get so many of the spammer's last article, comment and like: one or none.
func (s spammed) awaitSpam(ctx context.Context, shown int) error {
	request := ask(0, spamQuery, arguments{"id": graph.ArticleID(s.Article(s.untouched())), "handle": dataset.Handle(dataset.Spammer)}, `"likeCount":`, 1)
	return await(ctx, "readers to see the action", func() (bool, error) {
		response, err := s.Fetch(ctx, request)
		found := response.Get("data.[article.likeCount,article.commentCount,user.articles.nodes.#]").Raw
		return found == fmt.Sprintf("[%[1]d,%[1]d,%[1]d]", shown), err
	})
}

// writeWhile has members write until the work is done, and for one more spell, in which its last events are handled.
func (s spammed) writeWhile(ctx context.Context, work func(context.Context) error) (latencies []float64, err error) {
	group, ctx := errgroup.WithContext(ctx)
	done := make(chan struct{})
	group.Go(func() error {
		defer close(done)
		return work(ctx)
	})
	group.Go(func() error {
		for isLast := false; !isLast; {
			select {
			case <-done:
				isLast = true
			default:
			}
			_, more, err := load.AtRate(ctx, writesBeside, s.spell, s.write)
			if err != nil {
				return err
			}
			latencies = append(latencies, more...)
		}
		return nil
	})
	err = group.Wait()
	return latencies, err
}

func (s spammed) write(ctx context.Context, number int) error {
	member, article := rand.IntN(dataset.SpammedMembers), graph.ArticleID(s.Article(rand.IntN(s.untouched())))
	switch number % 3 {
	case 0:
		return s.Do(ctx, ask(member, postMutation, arguments{"board": graph.BoardID(s.Board(0)), "body": postBody}, `"id":`, 1))
	case 1:
		return s.Do(ctx, askAbout(article, member, commentMutation, "id"))
	}
	return s.Do(ctx, askLike(article, member))
}
