package main

import (
	"bytes"
	"context"
	"errors"

	"madang/bench/load"

	"madang/bench/dataset"
)

// workers is how many requests, or transactions, each side of a throughput has in flight.
const workers = 32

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
	screens := c.boardScreens(appBoardQuery)
	if err := expectSame(ctx, screens, ours, apollo); err != nil {
		return nil, err
	}
	// V8 needs more than the first round to compile what is hot.
	if _, err := load.For(ctx, workers, b.size.warmUp, c.read(screens, apollo)); err != nil {
		return nil, err
	}
	return ratio("pages/s", 1, b.throughput(ctx, c.read(screens, ours)), b.throughput(ctx, c.read(screens, apollo)))
}

func (b *bench) guestPageVsStatic(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	page := c.boardScreens(appBoardQuery)[0].requests[0]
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

// guestHTMLVsQuery compares an article's whole page, with its 30 comments, to the query for a board's.
func (b *bench) guestHTMLVsQuery(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	query := c.boardScreens(appBoardQuery)[0].requests[0]
	query.Token = ""
	html := load.Request{Path: "/a/" + c.threadScreens()[0].key, Check: holds("data-indent=", dataset.PageSize)}
	pagesOf := func(page load.Request) side {
		return b.throughput(ctx, func(ctx context.Context, _ int) error { return c.Do(ctx, page) })
	}
	return ratio("pages/s", 1, pagesOf(html), pagesOf(query))
}
