package main

import (
	"cmp"
	"context"
	"fmt"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/graph"
	"madang/subgraphs/read"
)

const shallowPage = 100

// board is a running site with one board.
type board struct {
	dataset.History
	*server
	site site
}

func (b *bench) startBoard(ctx context.Context, s site, articles int) (*board, error) {
	history, err := b.history(ctx, s, articles)
	if err != nil {
		return nil, err
	}
	started, err := b.serve(ctx, s)
	return &board{History: history, server: started, site: s}, err
}

func (b *bench) startLargeBoard(ctx context.Context) (*board, error) {
	return b.startBoard(ctx, b.profiled(b.siteOnServers("large"), largeBoardPort), b.size.boards[1])
}

// pageAfter asks for the page that follows the article with that number.
func (b *board) pageAfter(article, user int) load.Request {
	cursor := read.List{Board: 1}.Cursors().Cursor(b.Article(article).ID.String())
	return askPageFrom(b.Article(article-1), user, boardQuery, arguments{"slug": dataset.HistorySlug, "after": cursor})
}

// scroll times one page after another, from the middle of the board down, so that none is read twice.
func (b *board) scroll(ctx context.Context) side {
	after, user := b.Articles/2, 0
	return func() (float64, error) {
		page := b.pageAfter(after, user)
		after, user = after-dataset.PageSize, (user+1)%dataset.HistoryUsers
		return b.Latency(ctx, page)
	}
}

// forget empties a site's Redis. It then brings back the board and the session, whose loading would
// add the same time to both sides of a ratio.
func (b *bench) forget(ctx context.Context, of *board) error {
	if err := b.stores.redis.Clear(ctx, of.site.namespace); err != nil {
		return err
	}
	return of.Do(ctx, ask(0, `query($slug: String!) { board(slug: $slug) { id } }`, arguments{"slug": dataset.HistorySlug}, `"id":`, 1))
}

func (b *bench) scrollLargeVsSmall(ctx context.Context) ([]reading, error) {
	small, err := b.startBoard(ctx, b.siteOnServers("small"), b.size.boards[0])
	if err != nil {
		return nil, err
	}
	defer small.stop()
	large, err := b.startLargeBoard(ctx)
	if err != nil {
		return nil, err
	}
	defer large.stop()
	if err := cmp.Or(b.forget(ctx, small), b.forget(ctx, large)); err != nil {
		return nil, err
	}
	return ratio(fmt.Sprintf("ms at %d and %d articles", large.Articles, small.Articles), b.size.samples, large.scroll(ctx), small.scroll(ctx))
}

func (b *bench) deepVsShallowPage(ctx context.Context) ([]reading, error) {
	large, err := b.startLargeBoard(ctx)
	if err != nil {
		return nil, err
	}
	defer large.stop()
	uncached := func(number int) side {
		first := large.Article(large.Articles - 1 - (number-1)*dataset.PageSize)
		page := askPageFrom(first, 0, numberedQuery, arguments{"slug": dataset.HistorySlug, "page": number})
		return func() (float64, error) {
			if err := b.forget(ctx, large); err != nil {
				return 0, err
			}
			return large.Latency(ctx, page)
		}
	}
	return ratio(fmt.Sprintf("ms for pages %d and %d", b.size.deepPage, shallowPage), b.size.slowSamples, uncached(b.size.deepPage), uncached(shallowPage))
}

func (b *bench) threadLastPage(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	pagesBefore := (c.Comments - 1) / dataset.PageSize
	given := arguments{"id": graph.ArticleID(c.LongThread()), "page": pagesBefore + 1}
	page := ask(0, threadQuery, given, `"depth":`, c.Comments-pagesBefore*dataset.PageSize)
	latencies, err := repeat(1+max(rounds, b.size.slowSamples), func() (float64, error) { return c.Latency(ctx, page) })
	detail := fmt.Sprintf("page %d of %d comments; %.2f ms the first time", pagesBefore+1, c.Comments, latencies[0])
	return []reading{{load.Median(latencies[1:]), detail}}, err
}
