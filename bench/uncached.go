package main

import (
	"context"
	"fmt"
	"math/rand/v2"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/subgraphs/read"
)

const (
	// windowArticles is the newest articles of a board, whose list is cached even if they are not.
	windowArticles = 1001
	// The smallest board has room for 66 pages below its window. A few of those warm the process up.
	warmUpPages, uncachedPages = 8, 58
	cachedPages                = 600
	pageReaders                = 4
)

// pageCosts is the milliseconds of CPU that a page takes.
type pageCosts struct{ uncached, cached float64 }

// uncachedPageCPU weighs a page of which nothing is cached against the newest page, of which all is,
// and on a large embedded site against a small one. Only a restart empties a cache in memory, and a
// small site has few pages to read, so each round is the mean of several starts.
func (b *bench) uncachedPageCPU(ctx context.Context) ([]reading, error) {
	sites := [2]site{b.embeddedSite("uncached_small"), b.embeddedSite("uncached_large")}
	starts := b.size.slowSamples
	var caching, growth comparison
	for range rounds {
		var means [2]pageCosts
		for start := range starts {
			for _, i := range []int{start % 2, 1 - start%2} {
				costs, err := b.measurePageCosts(ctx, sites[i], b.size.uncached[i])
				if err != nil {
					return nil, err
				}
				means[i].uncached += costs.uncached / float64(starts)
				means[i].cached += costs.cached / float64(starts)
			}
		}
		small, large := means[0], means[1]
		caching.add(large.uncached, large.cached)
		growth.add(large.uncached, small.uncached)
	}
	return []reading{
		caching.reading(fmt.Sprintf("ms of CPU a page at %d articles", b.size.uncached[1])),
		growth.reading(fmt.Sprintf("ms of CPU a page at %d and %d articles", b.size.uncached[1], b.size.uncached[0])),
	}, nil
}

func (b *bench) measurePageCosts(ctx context.Context, s site, articles int) (costs pageCosts, err error) {
	started, err := b.startBoard(ctx, s, articles)
	if err != nil {
		return costs, err
	}
	defer started.stop()
	newest := askPageFrom(started.Article(articles-1), 0, appScrollQuery, arguments{"slug": dataset.HistorySlug})
	if err := started.Do(ctx, newest); err != nil {
		return costs, err
	}
	// The pages are in random order, and no two share an article.
	order := rand.Perm((articles - windowArticles) / dataset.PageSize)
	old := func(number int) load.Request {
		above := (order[number] + 1) * dataset.PageSize
		cursor := read.List{Board: started.Board(0)}.Cursors().Cursor(started.Article(above).ID.String())
		return askPageFrom(started.Article(above-1), 0, appScrollQuery, arguments{"slug": dataset.HistorySlug, "after": cursor})
	}
	if _, err := started.cpuPerPage(ctx, warmUpPages, old); err != nil {
		return costs, err
	}
	costs.uncached, err = started.cpuPerPage(ctx, uncachedPages, func(number int) load.Request { return old(warmUpPages + number) })
	if err != nil {
		return costs, err
	}
	costs.cached, err = started.cpuPerPage(ctx, cachedPages, func(int) load.Request { return newest })
	return costs, err
}

// cpuPerPage reads so many pages, and returns the server's milliseconds of CPU for each.
func (s *server) cpuPerPage(ctx context.Context, pages int, page func(number int) load.Request) (float64, error) {
	used, err := s.cpuDuring(func() error {
		_, err := load.Times(ctx, pageReaders, pages, func(ctx context.Context, number int) error { return s.Do(ctx, page(number)) })
		return err
	})
	return used / float64(pages), err
}
