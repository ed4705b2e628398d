package moderation

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/hold"
	"madang/ent/moderationdb/report"
	"madang/graph"
	"madang/internal/batch"
)

const (
	reportsShown = 20
	maxCounted   = 1000
)

// QueueList is the queue by cursor. A position is a post's key.
var QueueList = graph.List{Name: "queue", IsPosition: func(text string) bool { return postOf(text).ID != 0 }}

// Item is a post that waits for staff.
type Item struct {
	Post     event.PostRef
	Position string
	Held     bool
	Reports  int
	// standings loads the whole page's, when the first is asked for.
	standings func() (map[event.PostRef]*call.Standing, error)
}

// Exists is false once the post is deleted.
func (i *Item) Exists() (bool, error) {
	found, err := i.standings()
	return found[i.Post] != nil, err
}

// Queue reads the queue from a cursor on.
func (s *Service) Queue(ctx context.Context, by viewer.Viewer, slice graph.Slice) ([]*Item, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	keys, err := s.waiting(ctx, slice.After, slice.Limit())
	if len(keys) == 0 || err != nil {
		return nil, err
	}
	posts := batch.Map(keys, postOf)
	entries, err := s.entries(ctx, posts)
	standings := sync.OnceValues(func() (map[event.PostRef]*call.Standing, error) { return s.standings(ctx, posts) })
	return batch.Map(posts, func(post event.PostRef) *Item {
		return &Item{Post: post, Position: keyOf(post), Held: entries[post].held, Reports: entries[post].open, standings: standings}
	}), err
}

// QueueLength is for a viewer who has been given the queue.
func (s *Service) QueueLength(ctx context.Context) (int, error) {
	keys, err := s.waiting(ctx, "", maxCounted)
	return len(keys), err
}

// NewestReports is the item's open ones.
func (s *Service) NewestReports(ctx context.Context, item *Item) ([]*moderationdb.Report, error) {
	if item.Reports == 0 {
		return nil, nil
	}
	return s.db.Read.Report.Query().Where(report.Post(item.Position), report.Closed(false)).
		Order(report.ByFiledAt(sql.OrderDesc()), report.ByID(sql.OrderDesc())).Limit(reportsShown).All(ctx)
}

// waiting merges the keys of the posts that are held, and of those that have open reports.
func (s *Service) waiting(ctx context.Context, after string, limit int) ([]string, error) {
	held, badHeld := s.db.Read.Hold.Query().Where(hold.IDGT(after)).Order(hold.ByID()).Limit(limit).IDs(ctx)
	// "closed = 0" can use the index. ent would write "NOT closed", which cannot.
	reported, badReported := s.db.Read.Report.Query().Where(sql.FieldEQ(report.FieldClosed, 0), report.PostGT(after)).
		Order(report.ByPost()).Limit(limit).Unique(true).Select(report.FieldPost).Strings(ctx)
	keys := slices.Compact(slices.Sorted(slices.Values(slices.Concat(held, reported))))
	return keys[:min(len(keys), limit)], cmp.Or(badHeld, badReported)
}

// entry is what is stored about a post.
type entry struct {
	held         bool
	open, closed int
}

func (s *Service) entries(ctx context.Context, posts []event.PostRef) (map[event.PostRef]entry, error) {
	keys := batch.Map(posts, keyOf)
	var groups []struct {
		Post   string `sql:"post"`
		Closed bool   `sql:"closed"`
		Count  int
	}
	held, badHeld := s.db.Read.Hold.Query().Where(hold.IDIn(keys...)).IDs(ctx)
	badGroups := s.db.Read.Report.Query().Where(report.PostIn(keys...)).
		GroupBy(report.FieldPost, report.FieldClosed).Aggregate(moderationdb.Count()).Scan(ctx, &groups)
	found := map[event.PostRef]entry{}
	for _, key := range held {
		found[postOf(key)] = entry{held: true}
	}
	for _, group := range groups {
		e := found[postOf(group.Post)]
		if group.Closed {
			e.closed = group.Count
		} else {
			e.open = group.Count
		}
		found[postOf(group.Post)] = e
	}
	return found, cmp.Or(badHeld, badGroups)
}
