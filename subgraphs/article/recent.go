package article

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/listing"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/cache/window"
	"madang/internal/ids"
)

// recentSize is how many entries a window holds: ten usual pages.
const recentSize = 301

// recentList names a list of listings: a board's, or that of all boards which have exactly these readers. A
// viewer's list of the site is up to three of those, merged. So no query steps over what its viewer may not see.
type recentList struct {
	board      ids.ID
	readers    visibility.Audience
	byActivity bool
}

func (l recentList) String() string {
	name, order := l.readers.String(), "newest"
	if l.board != 0 {
		name = graph.BoardID(l.board)
	}
	if l.byActivity {
		order = "active"
	}
	return name + "-" + order
}

// entry is a position, and then the article's shard key. The position alone sorts just below its entry.
func (l recentList) entry(row *articledb.Listing) string {
	if l.byActivity {
		return ids.Join(row.Active, row.ID, row.BoardID)
	}
	return ids.Join(row.ID, row.ID, row.BoardID)
}

func positionOf(entry string) string { return entry[:2*ids.Width] }

func articleOf(entry string) (ref event.ArticleRef) {
	ids.Split(entry[ids.Width:], &ref.ID, &ref.Board)
	return ref
}

func (s *Service) listRecent(ctx context.Context, wanted call.RecentRange) (found call.Recent, err error) {
	lists := []recentList{{board: wanted.Board, byActivity: true}}
	if wanted.Board == 0 {
		lists = batch.Map(wanted.Audience.AndWider(), func(readers visibility.Audience) recentList {
			return recentList{readers: readers, byActivity: wanted.ByActivity}
		})
	}
	pages, err := s.recent.Pages(ctx, lists, wanted.After, wanted.Limit)
	if err != nil {
		return found, err
	}
	entries := slices.Concat(pages...)
	slices.SortFunc(entries, func(a, b string) int { return strings.Compare(b, a) })
	if len(entries) >= wanted.Limit {
		entries = entries[:wanted.Limit]
		found.Next = positionOf(entries[len(entries)-1])
	}
	met, err := s.metAbove(ctx, lists, wanted.After)
	for _, entry := range entries {
		if ref := articleOf(entry); !met[ref] {
			met[ref] = true
			found.Articles, found.Positions = append(found.Articles, ref), append(found.Positions, positionOf(entry))
		}
	}
	return found, err
}

// metAbove is the articles that the windows have at or above a position. When two comments race, a window can
// keep an article's old entry below its new one, and a reader must not meet that too.
func (s *Service) metAbove(ctx context.Context, lists []recentList, position string) (map[event.ArticleRef]bool, error) {
	met := map[event.ArticleRef]bool{}
	for _, list := range lists {
		if position == "" || !list.byActivity {
			break
		}
		entries, _, err := s.recent.Cached(ctx, list, "", recentSize)
		if err != nil {
			return met, err
		}
		for _, entry := range entries {
			if entry > position {
				met[articleOf(entry)] = true
			}
		}
	}
	return met, nil
}

// loadRecent is one range of one index, on each shard.
func (s *Service) loadRecent(ctx context.Context, l recentList, before string, limit int) ([]string, error) {
	active, id := ids.Max, ids.Max
	if before != "" {
		ids.Split(positionOf(before), &active, &id)
	}
	query := s.db.Read.Listing.Query()
	if l.board != 0 {
		query.Where(listing.ListedOn(l.board))
	} else {
		query.Where(listing.Readers(l.readers))
	}
	if l.byActivity {
		query.Where(listing.ActiveLTE(active), listing.Or(listing.ActiveLT(active), listing.IDLT(id))).Order(listing.ByActive(sql.OrderDesc()))
	} else {
		query.Where(listing.IDLT(id))
	}
	rows, err := query.Order(listing.ByID(sql.OrderDesc())).Limit(limit).All(ctx)
	return batch.Map(rows, l.entry), err
}

// withWindows runs a change to some articles' listings, and then moves them in the windows. New entries are
// added before old ones are removed, so that a reader never finds an article missing.
func (s *Service) withWindows(ctx context.Context, refs []event.ArticleRef, change func(context.Context, []event.ArticleRef) error) error {
	before, err := s.loadListings(ctx, refs)
	if err != nil {
		return err
	}
	failure := change(ctx, refs) // It may have stored some rows all the same.
	after, err := s.loadListings(ctx, refs)
	if err != nil {
		return cmp.Or(failure, err)
	}
	changes, stays := entriesOf(after), map[window.Change[recentList]]bool{}
	for _, entry := range changes {
		stays[entry] = true
	}
	for _, entry := range entriesOf(before) {
		if !stays[entry] {
			entry.Action = window.Removed
			changes = append(changes, entry)
		}
	}
	return cmp.Or(s.recent.Apply(ctx, changes), failure)
}

func entriesOf(rows []*articledb.Listing) (added []window.Change[recentList]) {
	for _, row := range rows {
		if row.ListedOn == 0 {
			continue
		}
		for _, list := range []recentList{{readers: row.Readers}, {readers: row.Readers, byActivity: true}, {board: row.ListedOn, byActivity: true}} {
			added = append(added, window.Change[recentList]{List: list, Entry: list.entry(row), Action: window.Added})
		}
	}
	return added
}
