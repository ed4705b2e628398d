package article

import (
	"cmp"
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/contract/walk"
	"madang/ent/articledb"
	"madang/ent/articledb/listing"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

// A listing puts an article in the site's lists, and in its board's list by activity. Its placement comes from
// this subgraph's rows, and its activity from the comment subgraph. Each has a definition of its own, so that
// new articles are still listed while comments are down.

// placement is where an article is listed. The zero value is nowhere.
type placement struct {
	Board   ids.ID
	Readers visibility.Audience
}

func (s *Service) placements() verify.Table[event.ArticleRef, placement] {
	return listingTable(s, "article's listing", s.wantedPlacements,
		func(row *articledb.Listing) placement {
			if row.ListedOn == 0 {
				return placement{}
			}
			return placement{row.ListedOn, row.Readers}
		},
		func(row *articledb.ListingCreate, p placement) {
			if p.Board != 0 {
				row.SetListedOn(p.Board).SetReaders(p.Readers)
			}
		},
		listing.FieldListedOn, listing.FieldReaders)
}

func (s *Service) wantedPlacements(ctx context.Context, refs []event.ArticleRef) ([]placement, error) {
	states, err := s.loadStates(ctx, refs)
	return batch.Map(states, func(state *call.ArticleState) placement {
		if state == nil || !state.State.IsListed() {
			return placement{}
		}
		return placement{state.CurrentBoard(), state.Readers}
	}), err
}

// activity is the ID of each article's newest live comment, or zero if none is newer than the article.
func (s *Service) activity() verify.Table[event.ArticleRef, ids.ID] {
	return listingTable(s, "article's activity", s.wantedActivity,
		func(row *articledb.Listing) ids.ID { return ifNewer(row.Active, row.ID) },
		func(row *articledb.ListingCreate, comment ids.ID) {
			if comment != 0 {
				row.SetActive(comment)
			}
		},
		listing.FieldActive)
}

func (s *Service) wantedActivity(ctx context.Context, refs []event.ArticleRef) ([]ids.ID, error) {
	newest, err := call.NewestComments.Do(ctx, s.peers, refs)
	for i := range newest {
		newest[i] = ifNewer(newest[i], refs[i].ID)
	}
	return newest, err
}

func ifNewer(comment, article ids.ID) ids.ID {
	if comment <= article {
		return 0
	}
	return comment
}

// listingTable defines some columns of the listings. get reads them from a row, and set writes them into one
// that is listed nowhere and has no comments.
func listingTable[V comparable](
	s *Service, what string, want func(context.Context, []event.ArticleRef) ([]V, error),
	get func(*articledb.Listing) V, set func(*articledb.ListingCreate, V), columns ...string,
) verify.Table[event.ArticleRef, V] {
	have := func(ctx context.Context, refs []event.ArticleRef) ([]V, error) {
		rows, err := s.loadListings(ctx, refs)
		return verify.Values(event.ArticleIDs(refs), rows, func(row *articledb.Listing) (ids.ID, V) { return row.ID, get(row) }), err
	}
	upsert := func(ctx context.Context, changes []verify.Change[event.ArticleRef, V]) error {
		// Statements that lock their rows in one order do not deadlock.
		changes = slices.SortedFunc(slices.Values(changes), func(a, b verify.Change[event.ArticleRef, V]) int { return cmp.Compare(a.Key.ID, b.Key.ID) })
		table := s.db.Autocommit.Listing
		return table.MapCreateBulk(changes, func(row *articledb.ListingCreate, i int) {
			ref := changes[i].Key
			set(row.SetID(ref.ID).SetBoardID(ref.Board).SetReaders(visibility.Nobody).SetActive(ref.ID), changes[i].Want)
		}).OnConflict(sql.ConflictColumns(listing.FieldID), sql.ResolveWith(func(u *sql.UpdateSet) {
			for _, column := range columns {
				u.SetExcluded(column)
			}
		})).Exec(ctx)
	}
	return verify.Table[event.ArticleRef, V]{
		What: what, Stage: verify.Derived, Backfill: true, Walk: walk.Articles(s.peers), ID: graph.ArticleID, Want: want, Have: have, Store: upsert,
	}
}

func (s *Service) loadListings(ctx context.Context, refs []event.ArticleRef) ([]*articledb.Listing, error) {
	boards := batch.Distinct(batch.Map(refs, func(ref event.ArticleRef) ids.ID { return ref.Board }))
	return s.db.Read.Listing.Query().Where(listing.BoardIDIn(boards...), listing.IDIn(event.ArticleIDs(refs)...)).All(ctx)
}
