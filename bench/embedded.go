package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/internal/worker"
)

const kilobyte, megabyte = 1000, 1_000_000

func (b *bench) idleMemory(ctx context.Context) ([]reading, error) {
	sites := make([]*server, rounds)
	for i := range sites {
		s := b.embeddedSite(fmt.Sprint("idle_", i))
		if err := os.RemoveAll(s.folder); err != nil {
			return nil, err
		}
		idle, err := b.serve(ctx, s)
		if err != nil {
			return nil, err
		}
		defer idle.stop()
		if err := idle.Do(ctx, load.Request{Body: load.Body(`{ boards { nodes { slug } } }`, nil), Check: holds(`"slug":`, 1)}); err != nil {
			return nil, err
		}
		sites[i] = idle
	}
	worker.Sleep(ctx, b.size.rest)
	megabytes := make([]float64, len(sites))
	for i, idle := range sites {
		resident, err := idle.process.Resident()
		if err != nil {
			return nil, err
		}
		megabytes[i] = resident / megabyte
	}
	return []reading{{load.Median(megabytes), fmt.Sprintf("%s after a first start; sites of %.1f", b.size.rest, megabytes)}}, nil
}

// visit is what one start of an embedded site costs.
type visit struct{ startMilliseconds, megabytes, scrollMilliseconds float64 }

func (b *bench) embeddedGrowth(ctx context.Context) ([]reading, error) {
	sites := [2]site{b.embeddedSite("embedded_small"), b.embeddedSite("embedded_large")}
	for i, s := range sites {
		if _, err := b.history(ctx, s, b.size.embedded[i]); err != nil {
			return nil, err
		}
	}
	var start, memory, scroll comparison
	for round := range rounds {
		var visits [2]visit
		for _, i := range []int{round % 2, 1 - round%2} {
			var err error
			if visits[i], err = b.visit(ctx, sites[i], b.size.embedded[i]); err != nil {
				return nil, err
			}
		}
		small, large := visits[0], visits[1]
		start.add(large.startMilliseconds, small.startMilliseconds)
		memory.add(large.megabytes, small.megabytes)
		scroll.add(large.scrollMilliseconds, small.scrollMilliseconds)
	}
	at := fmt.Sprintf(" at %d and %d articles", b.size.embedded[1], b.size.embedded[0])
	return []reading{start.reading("ms" + at), memory.reading("MB" + at), scroll.reading("ms" + at)}, nil
}

func (b *bench) visit(ctx context.Context, s site, articles int) (v visit, err error) {
	began := time.Now()
	started, err := b.startBoard(ctx, s, articles)
	if err != nil {
		return v, err
	}
	defer started.stop()
	if err := started.Do(ctx, askPageFrom(started.Article(articles-1), 0, boardQuery, arguments{"slug": dataset.HistorySlug})); err != nil {
		return v, err
	}
	v.startMilliseconds = load.MillisecondsSince(began)
	latencies, err := repeat(2*b.size.slowSamples, started.scroll(ctx, boardList))
	resident, badResident := started.process.Resident()
	v.megabytes, v.scrollMilliseconds = resident/megabyte, load.Median(latencies)
	return v, cmp.Or(err, badResident)
}
