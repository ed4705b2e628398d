package timeline

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/cache/window"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/subgraphs/timeline/rows"
)

// chunkSize is how many followers one message serves.
const chunkSize = 500

var fanOut = jobs.Kind[fanOutWork]{Name: "fan_out_continued"}

// fanOutWork is what is left to do for an author's followers: those with IDs above After.
type fanOutWork struct {
	Author ids.ID `json:"author"`
	// Article is what to deliver. If it is nil, the author has just been switched to merge on read, and the
	// work is to clear each follower's cached list of merged authors.
	Article *event.ArticleRef `json:"article,omitempty"`
	After   ids.ID            `json:"after,omitempty"`
}

var fanOutLag = promauto.NewHistogram(prometheus.HistogramOpts{
	Name: "madang_fanout_lag_seconds", Help: "From a post until a chunk of its followers had it.", Buckets: prometheus.ExponentialBuckets(.01, 4, 9),
})

// applyArticle writes the author's row and only then reads followers. A follow does the reverse, so
// when the two race, at least one of them sees the other.
func (s *Service) applyArticle(ctx context.Context, change event.ArticleChange) error {
	if !change.IsCreate() {
		return nil // Rows hold no text, and deleted articles are left out on read.
	}
	entry := rows.Entry{Article: change.Article.ArticleRef, Author: change.Article.Author}
	if followers, err := s.created.DoOrAlone(ctx, struct{}{}, entry); followers == 0 || err != nil {
		return err
	}
	if merged, err := s.isMerged(ctx, entry.Author); merged || err != nil {
		return err
	}
	rest, err := s.serveFollowers(ctx, fanOutWork{Author: entry.Author, Article: &entry.Article})
	if rest == nil || err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		tx.Emit(fanOut.StartAs(entry.Article.ID, entry.Author, *rest))
		return nil
	})
}

// addOwn puts new articles in their authors' lists and home timelines. It returns each author's follower count.
func (s *Service) addOwn(ctx context.Context, _ struct{}, entries []rows.Entry) ([]int, error) {
	if err := s.addPosts(ctx, entries...); err != nil {
		return nil, err
	}
	if err := s.rows.DeliverOwn(ctx, entries...); err != nil {
		return nil, err
	}
	err := s.homes.Apply(ctx, batch.Map(entries, func(e rows.Entry) window.Change[ids.ID] {
		return window.Change[ids.ID]{List: e.Author, Entry: encode(e), Action: window.Added}
	}))
	if err != nil {
		return nil, err
	}
	return call.CountFollowers.Do(ctx, s.peers, batch.Map(entries, func(e rows.Entry) ids.ID { return e.Author }))
}

// serveFollowers does one chunk of a fan-out.
func (s *Service) serveFollowers(ctx context.Context, work fanOutWork) (rest *fanOutWork, err error) {
	followers, err := call.ListFollowers.Do(ctx, s.peers, call.FollowerRange{User: work.Author, After: work.After, Limit: chunkSize})
	switch {
	case err != nil:
	case work.Article == nil:
		err = s.merged.Forget(ctx, followers.IDs)
	case followers.Total >= s.settings.FanOutThreshold:
		return nil, s.markMerged(ctx, work.Author)
	default:
		err = s.deliver(ctx, rows.Entry{Article: *work.Article, Author: work.Author}, followers.IDs...)
		if err == nil {
			fanOutLag.Observe(s.now().Sub(work.Article.ID.Time()).Seconds())
		}
	}
	if err != nil || followers.Next == 0 {
		return nil, err
	}
	work.After = followers.Next
	return &work, nil
}

func (s *Service) deliver(ctx context.Context, entry rows.Entry, readers ...ids.ID) error {
	if err := s.rows.Deliver(ctx, readers, []rows.Entry{entry}); err != nil {
		return err
	}
	return s.homes.Add(ctx, encode(entry), readers...)
}
