package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
)

// workers is how many requests, or transactions, each side of a throughput has in flight.
const workers = 32

func (c *community) topicPages() []load.Request {
	pages := make([]load.Request, c.Topics)
	for topic := range pages {
		pages[topic] = askPage(0, boardQuery, arguments{"slug": dataset.Topic(topic)})
	}
	return pages
}

// readPages has any member read any topic.
func (c *community) readPages(from *server) load.Work {
	pages := c.topicPages()
	return func(ctx context.Context, _ int) error {
		page := pages[rand.IntN(len(pages))]
		page.Token = dataset.Token(rand.IntN(c.Members))
		return from.Do(ctx, page)
	}
}

// expectSamePages makes sure that both sides of a ratio do the same job.
func (c *community) expectSamePages(ctx context.Context, one, other *server) error {
	for _, page := range c.topicPages() {
		first, badFirst := one.Fetch(ctx, page)
		second, badSecond := other.Fetch(ctx, page)
		if err := cmp.Or(badFirst, badSecond); err != nil {
			return err
		}
		if !reflect.DeepEqual(first.Value(), second.Value()) {
			return fmt.Errorf("the pages differ: %.300s and %.300s", first.Raw, second.Raw)
		}
	}
	return nil
}

func (b *bench) throughput(ctx context.Context, work load.Work) side {
	return func() (float64, error) {
		run, err := load.For(ctx, workers, b.size.spell, work)
		return run.PerSecond(), err
	}
}

func (b *bench) pageVsApollo(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	ours, err := b.serve(ctx, b.profiled(c.site, gatewayPort).with("PEERS="+c.subgraphs), "gateway")
	if err != nil {
		return nil, err
	}
	defer ours.stop()
	apollo, err := b.startApollo(ctx, c.subgraphs)
	if err != nil {
		return nil, err
	}
	defer apollo.stop()
	if err := c.expectSamePages(ctx, ours, apollo); err != nil {
		return nil, err
	}
	// V8 needs more than the first round to compile what is hot.
	if _, err := load.For(ctx, workers, b.size.warmUp, c.readPages(apollo)); err != nil {
		return nil, err
	}
	return ratio("pages/s", 1, b.throughput(ctx, c.readPages(ours)), b.throughput(ctx, c.readPages(apollo)))
}

func (b *bench) pageCPUVsGqlgen(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	boards, err := c.copyTopics(ctx)
	if err != nil {
		return nil, err
	}
	plain, err := b.startBaseline(ctx, "gqlgen", boards)
	if err != nil {
		return nil, err
	}
	defer plain.stop()
	if err := c.expectSamePages(ctx, c.server, plain); err != nil {
		return nil, err
	}
	cpuPerPage := func(of *server) side {
		return func() (float64, error) {
			before, badBefore := of.process.CPU()
			run, err := load.For(ctx, workers, b.size.spell, c.readPages(of))
			after, badAfter := of.process.CPU()
			return float64(after-before) / float64(time.Millisecond) / float64(run.Done), cmp.Or(err, badBefore, badAfter)
		}
	}
	return ratio("ms of CPU a page", 1, cpuPerPage(c.server), cpuPerPage(plain))
}

func (c *community) copyTopics(ctx context.Context) ([]byte, error) {
	boards := map[string]json.RawMessage{}
	for topic, page := range c.topicPages() {
		response, err := c.Fetch(ctx, page)
		if err != nil {
			return nil, err
		}
		boards[dataset.Topic(topic)] = json.RawMessage(response.Get("data.board").Raw)
	}
	return json.Marshal(boards)
}

func (b *bench) guestPageVsStatic(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	page := c.topicPages()[0]
	page.Token = ""
	first, err := c.Fetch(ctx, page)
	if err != nil {
		return nil, err
	}
	wanted := []byte(first.Raw)
	static, err := b.startBaseline(ctx, "static", wanted)
	if err != nil {
		return nil, err
	}
	defer static.stop()
	page.Check = func(response []byte) error {
		if !bytes.Equal(response, wanted) {
			return errors.New("the page has changed")
		}
		return nil
	}
	pagesFrom := func(s *server) side {
		return b.throughput(ctx, func(ctx context.Context, _ int) error { return s.Do(ctx, page) })
	}
	return ratio("pages/s", 1, pagesFrom(c.server), pagesFrom(static))
}
