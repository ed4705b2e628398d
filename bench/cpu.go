package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/bench/plain"
	"madang/graph"
)

// busyWrites is how many likes, comments and views land on a busy site's pages in a second.
const busyWrites = 50

// cpuDuring is the milliseconds of CPU that the server uses meanwhile.
func (s *server) cpuDuring(work func() error) (float64, error) {
	before, badBefore := s.process.CPU()
	err := work()
	after, badAfter := s.process.CPU()
	return float64(after-before) / float64(time.Millisecond), cmp.Or(err, badBefore, badAfter)
}

func (b *bench) cpuPerScreen(ctx context.Context, c *community, screens []screen, of *server) side {
	return func() (float64, error) {
		var run load.Run
		used, err := of.cpuDuring(func() (err error) {
			run, err = load.For(ctx, workers, b.size.spell, c.read(screens, of))
			return err
		})
		return used / float64(run.Done), err
	}
}

func (b *bench) pageCPUVsGqlgen(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	return b.cpuVsGqlgen(ctx, c, c.boardScreens(appBoardQuery))
}

func (b *bench) shortPageCPUVsGqlgen(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	return b.cpuVsGqlgen(ctx, c, c.boardScreens(boardQuery))
}

func (b *bench) threadCPUVsGqlgen(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	return b.cpuVsGqlgen(ctx, c, c.threadScreens())
}

// embeddedPageCPUVsGqlgen loads the community's members, boards and articles. Its crowds have no part in a page.
func (b *bench) embeddedPageCPUVsGqlgen(ctx context.Context) (_ []reading, err error) {
	shape := b.size.community
	shape.Followers, shape.Broadcast, shape.Comments, shape.Unliked = shape.Members, dataset.OrdinaryFollowers, 0, 0
	c := &community{Community: dataset.NewCommunity(shape, dataset.GenerateGraph(shape.Members)), site: b.embeddedSite("embedded_community")}
	if err := b.load(ctx, c.site, fmt.Sprintf("%+v", c.Shape), &c.Epoch, c.Export); err != nil {
		return nil, err
	}
	if c.server, err = b.serve(ctx, b.profiled(c.site, embeddedPort)); err != nil {
		return nil, err
	}
	defer c.stop()
	return b.cpuVsGqlgen(ctx, c, c.boardScreens(appBoardQuery))
}

func (b *bench) cpuVsGqlgen(ctx context.Context, c *community, screens []screen) ([]reading, error) {
	content, err := c.copyScreens(ctx, screens)
	if err != nil {
		return nil, err
	}
	baseline, err := b.startBaseline(ctx, "gqlgen", content)
	if err != nil {
		return nil, err
	}
	defer baseline.stop()
	if err := expectSame(ctx, screens, c.server, baseline); err != nil {
		return nil, err
	}
	return ratio("ms of CPU a page", 1, b.cpuPerScreen(ctx, c, screens, c.server), b.cpuPerScreen(ctx, c, screens, baseline))
}

// copyScreens returns a plain.Content with the community's answers.
func (c *community) copyScreens(ctx context.Context, screens []screen) ([]byte, error) {
	content := plain.Content{Boards: map[string]*plain.Board{}, Articles: map[string]*plain.Article{}}
	for _, s := range screens {
		var root struct {
			Board   *plain.Board
			Article *plain.Article
		}
		for _, request := range s.requests {
			response, err := c.Fetch(ctx, request)
			if err != nil {
				return nil, err
			}
			if err := json.Unmarshal([]byte(response.Get("data").Raw), &root); err != nil {
				return nil, err
			}
		}
		content.Boards[s.key], content.Articles[s.key] = root.Board, root.Article
	}
	return json.Marshal(content)
}

// busyVsQuietPage takes the writes' own CPU from a spell in which nobody reads.
func (b *bench) busyVsQuietPage(ctx context.Context) ([]reading, error) {
	c, err := b.calmCommunity(ctx)
	if err != nil {
		return nil, err
	}
	screens := c.boardScreens(appBoardQuery)
	// Each spell of writes lasts until their consumers have finished, so that none of their work is in a quiet one.
	write := func() error {
		_, _, err := load.AtRate(ctx, busyWrites, b.size.spell, c.reactToFirstPages)
		return cmp.Or(err, b.stores.settle(ctx, c.site.namespace))
	}
	busy := func() (float64, error) {
		alone, err := c.cpuDuring(write)
		if err != nil {
			return 0, err
		}
		var run load.Run
		together, err := c.cpuDuring(func() (err error) {
			var writing errgroup.Group
			writing.Go(write)
			run, err = load.For(ctx, workers, b.size.spell, c.read(screens, c.server))
			return cmp.Or(err, writing.Wait())
		})
		return (together - alone) / float64(run.Done), err
	}
	return ratio("ms of CPU a page", 1, busy, b.cpuPerScreen(ctx, c, screens, c.server))
}

// reactToFirstPages likes, comments on or views, in turn, an article that is on a topic's first page.
func (c *community) reactToFirstPages(ctx context.Context, number int) error {
	article := graph.ArticleID(c.RecentArticle(c.Recent - 1 - rand.IntN(c.Topics*dataset.PageSize)))
	member := rand.IntN(c.Members)
	reactions := []load.Request{
		askLike(article, member), askAbout(article, member, commentMutation, "id"), askAbout(article, member, viewMutation, "viewCount"),
	}
	return c.Do(ctx, reactions[number%len(reactions)])
}
