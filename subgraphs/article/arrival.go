package article

import (
	"context"
	"maps"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/articledb"
	"madang/ent/articledb/arrival"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// A moved article is listed by a row on its new board's shard, its arrival. A transaction cannot span both
// shards, so arrivals are derived. The board's count and spans change only when an arrival is added or
// removed, under the count's lock, so they always equal its list.

// arrivedOn is the boards that have an arrival for an article, as sorted and joined IDs. It should have one at most.
type arrivedOn string

func (a arrivedOn) boards() (boards []ids.ID) {
	for text := range slices.Chunk([]byte(a), ids.Width) {
		var board ids.ID
		ids.Split(string(text), &board)
		boards = append(boards, board)
	}
	return boards
}

func (s *Service) arrivals() verify.Table[event.ArticleRef, arrivedOn] {
	return verify.Table[event.ArticleRef, arrivedOn]{
		What: "moved article's arrival", Stage: verify.Owned, Walk: walk.Articles(s.peers), ID: graph.ArticleID,
		Want: s.wantedArrivals, Have: s.storedArrivals, Store: s.storeArrivals,
	}
}

func (s *Service) wantedArrivals(ctx context.Context, refs []event.ArticleRef) ([]arrivedOn, error) {
	states, err := s.loadStates(ctx, refs)
	return batch.Map(states, func(state *call.ArticleState) arrivedOn {
		if state == nil || state.MovedTo == 0 || !state.State.IsListed() {
			return ""
		}
		return arrivedOn(state.MovedTo.String())
	}), err
}

func (s *Service) storedArrivals(ctx context.Context, refs []event.ArticleRef) ([]arrivedOn, error) {
	rows, err := s.db.Read.Arrival.Query().Where(arrival.ArticleIDIn(event.ArticleIDs(refs)...)).Order(arrival.ByBoardID()).All(ctx)
	found := map[ids.ID]arrivedOn{}
	for _, row := range rows {
		found[row.ArticleID] += arrivedOn(row.BoardID.String())
	}
	return batch.Map(refs, func(ref event.ArticleRef) arrivedOn { return found[ref.ID] }), err
}

// storeArrivals takes one transaction for each board.
func (s *Service) storeArrivals(ctx context.Context, changes []verify.Change[event.ArticleRef, arrivedOn]) error {
	listed := map[ids.ID]map[event.ArticleRef]bool{}
	for _, c := range changes {
		for _, board := range slices.Concat(c.Have.boards(), c.Want.boards()) {
			if listed[board] == nil {
				listed[board] = map[event.ArticleRef]bool{}
			}
			listed[board][c.Key] = slices.Contains(c.Want.boards(), board)
		}
	}
	return verify.Each(ctx, slices.Collect(maps.Keys(listed)), func(ctx context.Context, board ids.ID) error {
		return store.Exec(ctx, s.db, func(tx *transaction) error { return setArrivals(ctx, tx, board, listed[board]) })
	})
}

func setArrivals(ctx context.Context, tx *transaction, board ids.ID, listed map[event.ArticleRef]bool) error {
	if err := lockCount(ctx, tx, board); err != nil {
		return err
	}
	var counts map[ids.ID]*articledb.BoardCount
	for ref, isListed := range listed {
		gain, err := setArrival(ctx, tx, board, ref, isListed)
		if gain != 0 && err == nil {
			counts, err = addToBoards(ctx, tx, gain, event.ArticleRef{ID: ref.ID, Board: board})
		}
		if err != nil {
			return err
		}
	}
	if count := counts[board]; count != nil {
		tx.Emit(event.BoardListChanged.Event(board, event.BoardListChange{Board: board, Articles: *countOf(count)}))
	}
	return nil
}

// setArrival returns how many rows the board has gained by it.
func setArrival(ctx context.Context, tx *transaction, board ids.ID, ref event.ArticleRef, isListed bool) (gain int, err error) {
	matching := arrival.And(arrival.BoardID(board), arrival.ArticleID(ref.ID))
	if !isListed {
		removed, err := tx.DB.Arrival.Delete().Where(matching).Exec(ctx)
		return -removed, err
	}
	if exists, err := tx.DB.Arrival.Query().Where(matching).Exist(ctx); exists || err != nil {
		return 0, err
	}
	return 1, tx.DB.Arrival.Create().SetID(tx.NewID()).SetBoardID(board).SetArticleID(ref.ID).SetPostedTo(ref.Board).Exec(ctx)
}
