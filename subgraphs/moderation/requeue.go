package moderation

import (
	"cmp"
	"context"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/hold"
	"madang/ent/moderationdb/report"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
)

// A post's place in the queue follows from its state. So a hide and a purge close its reports, and an undo opens
// them again, without any of those knowing of the queue.

// place is why a post is in the queue, or will be after an undo.
type place struct{ Held, OpenReports, ClosedReports bool }

func (s *Service) requeue(ctx context.Context, posts ...event.PostRef) error {
	return s.places("", nil).Derive(ctx, batch.Distinct(posts))
}

func (s *Service) places(what string, walk verify.Walk[event.PostRef]) verify.Table[event.PostRef, place] {
	return verify.Table[event.PostRef, place]{
		What: what, Stage: verify.Derived, Walk: walk, ID: graph.PostID, Want: s.wantedPlaces, Have: s.storedPlaces, Store: s.storePlaces,
	}
}

func (s *Service) storedPlaces(ctx context.Context, posts []event.PostRef) ([]place, error) {
	entries, err := s.entries(ctx, posts)
	return batch.Map(posts, func(post event.PostRef) place {
		return place{Held: entries[post].held, OpenReports: entries[post].open > 0, ClosedReports: entries[post].closed > 0}
	}), err
}

func (s *Service) wantedPlaces(ctx context.Context, posts []event.PostRef) ([]place, error) {
	places, badPlaces := s.storedPlaces(ctx, posts)
	standings, badStandings := s.standings(ctx, posts)
	for i, have := range places {
		switch standing, isReported := standings[posts[i]], have.OpenReports || have.ClosedReports; {
		case standing == nil:
			// Staff still read its open reports. Closed ones stay too: no event names a comment that goes with its article.
			places[i] = place{OpenReports: have.OpenReports, ClosedReports: have.ClosedReports && !have.OpenReports}
		case standing.State == visibility.Hidden:
			places[i] = place{ClosedReports: isReported}
		default:
			places[i] = place{Held: standing.State == visibility.Held, OpenReports: isReported}
		}
	}
	return places, cmp.Or(badPlaces, badStandings)
}

func (s *Service) storePlaces(ctx context.Context, changes []verify.Change[event.PostRef, place]) error {
	type change = verify.Change[event.PostRef, place]
	for _, alike := range batch.Group(changes, func(c change) place { return c.Want }) {
		posts, want := batch.Map(alike, func(c change) event.PostRef { return c.Key }), alike[0].Want
		if err := cmp.Or(s.storeHolds(ctx, posts, want.Held), s.storeReports(ctx, batch.Map(posts, keyOf), want.ClosedReports)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) storeHolds(ctx context.Context, posts []event.PostRef, held bool) (err error) {
	holds := s.db.Autocommit.Hold
	if !held {
		_, err = holds.Delete().Where(hold.IDIn(batch.Map(posts, keyOf)...)).Exec(ctx)
		return err
	}
	return holds.MapCreateBulk(posts, func(row *moderationdb.HoldCreate, i int) {
		row.SetID(keyOf(posts[i])).SetShard(posts[i].Shard)
	}).OnConflictColumns(hold.FieldID).Ignore().Exec(ctx)
}

func (s *Service) storeReports(ctx context.Context, keys []string, closed bool) error {
	return s.db.Autocommit.Report.Update().Where(report.PostIn(keys...), report.Closed(!closed)).SetClosed(closed).Exec(ctx)
}
