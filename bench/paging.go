package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/graph"
	"madang/internal/ids"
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

// cursorList is a list that holds all of a History. That has no comments, so the orders agree, though each
// is read from an index of its own.
type cursorList struct {
	read.List
	query string
	given arguments
	// sixths is where a scroll starts, counted from the oldest. On the large board each list has a stretch
	// to itself, so that none finds its articles in MySQL's buffers because another has read them.
	sixths int
}

var (
	boardList  = cursorList{read.List{Board: 1}, boardQuery, arguments{"slug": dataset.HistorySlug}, 3}
	latestList = cursorList{read.List{}, latestQuery, arguments{"order": "NEWEST"}, 4}
	activeList = cursorList{read.List{ByActivity: true}, latestQuery, arguments{"order": "ACTIVE"}, 5}
)

// pageAfter asks for the page that follows the article with that number.
func (b *board) pageAfter(list cursorList, article, user int) load.Request {
	id := b.Article(article).ID
	position := id.String()
	if list.Board == 0 {
		position = ids.Join(id, id) // What it is ordered by, and then the article.
	}
	given := arguments{"after": list.Cursors().Cursor(position)}
	maps.Copy(given, list.given)
	return askPageFrom(b.Article(article-1), user, list.query, given)
}

// scroll times one page after another, from far behind the list's window down, so that none is read twice.
func (b *board) scroll(ctx context.Context, list cursorList) side {
	after, user := b.Articles*list.sixths/6, 0
	return func() (float64, error) {
		page := b.pageAfter(list, after, user)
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
	var readings []reading
	for _, list := range []cursorList{boardList, latestList, activeList} {
		if err := cmp.Or(b.forget(ctx, small), b.forget(ctx, large)); err != nil {
			return nil, err
		}
		taken, err := ratio(fmt.Sprintf("ms at %d and %d articles", large.Articles, small.Articles), b.size.samples, large.scroll(ctx, list), small.scroll(ctx, list))
		if err != nil {
			return nil, err
		}
		readings = append(readings, taken...)
	}
	return readings, nil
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
	read := func(number, comments int) side {
		page := ask(0, threadQuery, arguments{"id": graph.ArticleID(c.LongThread()), "page": number}, `"depth":`, comments)
		return func() (float64, error) { return c.Latency(ctx, page) }
	}
	return ratio("ms", b.size.samples, read(pagesBefore+1, c.Comments-pagesBefore*dataset.PageSize), read(1, dataset.PageSize))
}
