package read

import (
	"context"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// Counts is an article's counts at one moment.
type Counts struct {
	Article                event.ArticleRef
	Deleted                bool
	Likes, Comments, Views Tally
	// state is nil if the article is gone.
	state *call.ArticleState
}

// Tally is one count, or why it is not known.
type Tally struct {
	Value int
	Err   error
}

func tally(count *int, err error) Tally {
	if count == nil {
		return Tally{Err: err}
	}
	return Tally{Value: *count}
}

func (t Tally) same(other Tally) bool {
	return t.Value == other.Value && (t.Err == nil) == (other.Err == nil)
}

func (c *Counts) same(other *Counts) bool {
	return c.state.Post == other.state.Post && c.Likes.same(other.Likes) && c.Comments.same(other.Comments) && c.Views.same(other.Views)
}

func (c *Counts) isPartial() bool {
	return c.Likes.Err != nil || c.Comments.Err != nil || c.Views.Err != nil
}

// recheck is how often a watched article is read without an announcement, in case one was lost.
const recheck = 30 * time.Second

func (s *Service) liveCounts() live.State[event.ArticleRef, Counts] {
	return live.State[event.ArticleRef, Counts]{
		Changed: event.CountsChanged, AllChanged: []stream.Signal{event.SightChanged}, ID: func(article event.ArticleRef) ids.ID { return article.ID },
		Read: s.readCounts, Same: (*Counts).same, IsPartial: (*Counts).isPartial, IsFinal: func(c *Counts) bool { return c.Deleted },
	}
}

// WatchCounts follows the counts of some articles, starting with their present ones.
func (s *Service) WatchCounts(ctx context.Context, by viewer.Viewer, articles []event.ArticleRef) (*live.Subscription[*Counts], error) {
	if err := graph.CheckRange("articleIds", len(articles), graph.MaxPageSize); err != nil {
		return nil, err
	}
	shown := map[event.ArticleRef]bool{}
	// An article that goes out of the viewer's sight is as if deleted, and one that never was in it is passed over.
	return s.counts.Subscribe(ctx, func(c *Counts) (*Counts, live.Verdict) {
		switch {
		case c.state.Sight(by) != visibility.None:
			shown[c.Article] = true
			return c, live.Send
		case shown[c.Article]:
			return &Counts{Article: c.Article, Deleted: true}, live.SendAndLeave
		}
		return nil, live.Leave
	}, articles...)
}

func (s *Service) readCounts(ctx context.Context, refs []event.ArticleRef) []batch.Result[Counts] {
	counts := make([]batch.Result[Counts], len(refs))
	var present []*Counts
	for i, article := range s.allArticles(ctx, refs) {
		switch a := article.Value; {
		case article.Err != nil:
			counts[i].Err = article.Err
		case a == nil:
			counts[i].Value = &Counts{Article: refs[i], Deleted: true}
		default:
			counts[i].Value = &Counts{Article: refs[i], Likes: tally(a.Likes(ctx)), Comments: tally(a.Comments(ctx)), state: a.Facts()}
			present = append(present, counts[i].Value)
		}
	}
	s.joinViews(ctx, present)
	return counts
}

// joinViews asks their owner, as views change too often to project.
func (s *Service) joinViews(ctx context.Context, counts []*Counts) {
	if len(counts) == 0 {
		return
	}
	views, err := call.CountViews.Do(ctx, s.peers, batch.Map(counts, func(c *Counts) event.ArticleRef { return c.Article }))
	for i, c := range counts {
		if c.Views.Err = err; err == nil {
			c.Views.Value = views[i]
		}
	}
}
