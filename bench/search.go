package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // For the scan.

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/graph"
)

// appSearchQuery is the web app's.
const appSearchQuery = `query Search($query: String!, $order: SearchOrder!) { search(query: $query, order: $order) {
	nodes { titleHtml snippetHtml __typename post { __typename
		... on Article { id createdAt thumbnailUrl authorName author { ...Person __typename } board { id slug name __typename } }
		... on Comment { id createdAt authorName author { ...Person __typename } article { id title excerpt board { id slug name __typename } __typename } } } }
	pageInfo { hasNextPage endCursor __typename } __typename } }` + personFragment

// forum is the running site that is searched.
type forum struct {
	*dataset.Forum
	*server
	// articles and comments are the site's own databases.
	articles, comments *sql.DB
}

func (b *bench) search(ctx context.Context) (readings []reading, err error) {
	var f forum
	if f.Forum, err = dataset.NewForum(b.size.searched, b.options.Texts); err != nil {
		return nil, err
	}
	site := b.embeddedSite("forum")
	if err := b.load(ctx, site, fmt.Sprintf("%d posts from %v", f.Posts, b.options.Texts), &f.Epoch, f.Export); err != nil {
		return nil, err
	}
	if f.server, err = b.serve(ctx, b.profiled(site, embeddedPort)); err != nil {
		return nil, err
	}
	defer f.stop()
	for name, db := range map[string]**sql.DB{"article.db": &f.articles, "comment.db": &f.comments} {
		// As in Madang's own connections, LIKE folds no case, which makes it faster.
		if *db, err = sql.Open("sqlite", "file:"+filepath.Join(site.folder, name)+"?mode=ro&_pragma=case_sensitive_like(1)"); err != nil {
			return nil, err
		}
		defer (*db).Close()
	}

	rare, page := f.find(ctx, "RELEVANCE", f.Rare...), f.boardPage(ctx)
	unit := fmt.Sprintf("ms at %d posts", f.Posts)
	for _, take := range []func() ([]reading, error){
		func() ([]reading, error) { return ratio(unit, b.size.samples, rare, page) },
		func() ([]reading, error) { return ratio(unit, b.size.samples, f.find(ctx, "NEWEST", f.Common), page) },
		func() ([]reading, error) {
			return ratio(unit, b.size.samples, f.find(ctx, "RELEVANCE", f.Common), page)
		},
		func() ([]reading, error) { return ratio(unit, b.size.slowSamples, f.scan(ctx), rare) },
		func() ([]reading, error) { return f.indexSize(ctx, filepath.Join(site.folder, "search")) },
		func() ([]reading, error) { return f.delay(ctx, b.size.samples) },
	} {
		taken, err := take()
		if err != nil {
			return nil, err
		}
		readings = append(readings, taken...)
	}
	return readings, nil
}

// askSearch is a request for a page with so many hits.
func askSearch(user int, word, order string, hits int) load.Request {
	return ask(user, appSearchQuery, arguments{"query": word, "order": order}, `"snippetHtml":`, hits)
}

// find times the first page for one word after another.
func (f *forum) find(ctx context.Context, order string, words ...string) side {
	turn := 0
	return func() (float64, error) {
		turn++
		return f.Latency(ctx, askSearch(turn%dataset.HistoryUsers, words[turn%len(words)], order, dataset.PageSize))
	}
}

func (f *forum) boardPage(ctx context.Context) side {
	turn := 0
	return func() (float64, error) {
		turn++
		return f.Latency(ctx, askPage(turn%dataset.HistoryUsers, appBoardQuery, arguments{"slug": dataset.Topic(turn % dataset.ForumTopics), "page": 1}))
	}
}

// scan times bare SQL, with no request around it and no snippets.
func (f *forum) scan(ctx context.Context) side {
	turn := 0
	return func() (float64, error) {
		turn++
		began, word := time.Now(), f.Rare[turn%len(f.Rare)]
		found, err := f.sum(ctx, "SELECT count(*) FROM articles WHERE title LIKE ?1 OR body LIKE ?1", "SELECT count(*) FROM comments WHERE body LIKE ?1", "%"+word+"%")
		if err == nil && found != dataset.PageSize {
			err = fmt.Errorf("a scan finds %s in %.0f posts", word, found)
		}
		return load.MillisecondsSince(began), err
	}
}

func (f *forum) sum(ctx context.Context, ofArticles, ofComments string, args ...any) (float64, error) {
	var a, c float64
	err := errors.Join(f.articles.QueryRowContext(ctx, ofArticles, args...).Scan(&a), f.comments.QueryRowContext(ctx, ofComments, args...).Scan(&c))
	return a + c, err
}

func (f *forum) indexSize(ctx context.Context, folder string) ([]reading, error) {
	text, err := f.sum(ctx, "SELECT sum(octet_length(title) + octet_length(body)) FROM articles", "SELECT sum(octet_length(body)) FROM comments")
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var size float64
	for _, file := range files {
		info, err := file.Info()
		if err != nil {
			return nil, err
		}
		size += float64(info.Size())
	}
	return []reading{{size / text, fmt.Sprintf("%.1f over %.1f MB at %d posts", size/megabyte, text/megabyte, f.Posts)}}, nil
}

// delay is the longest that a new post takes to be found. It includes the write.
func (f *forum) delay(ctx context.Context, posts int) ([]reading, error) {
	delays, err := repeat(posts, func() (float64, error) {
		began, word := time.Now(), rand.Text()
		if err := f.Do(ctx, ask(0, postMutation, arguments{"board": graph.BoardID(f.Board(0)), "body": word}, `"id":`, 1)); err != nil {
			return 0, err
		}
		request := load.Request{Token: dataset.Token(1), Body: load.Body(appSearchQuery, arguments{"query": word, "order": "NEWEST"})}
		err := await(ctx, "a post to be found", func() (bool, error) {
			response, err := f.Fetch(ctx, request)
			return strings.Contains(response.Raw, word), err
		})
		return load.MillisecondsSince(began), err
	})
	if err != nil {
		return nil, err
	}
	return []reading{{slices.Max(delays), fmt.Sprintf("the slowest of %d posts, whose median is %.0f ms", posts, load.Median(delays))}}, nil
}
