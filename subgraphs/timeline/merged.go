package timeline

import (
	"context"

	"madang/contract/call"
	"madang/ent/timelinedb/mergedauthor"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

func (s *Service) isMerged(ctx context.Context, author ids.ID) (bool, error) {
	return s.db.Read.MergedAuthor.Query().Where(mergedauthor.ID(author)).Exist(ctx)
}

// markMerged switches an author from fan-out to merge on read, and starts the job that clears their
// followers' cached lists of merged authors. It is permanent, even if they fall below the threshold again,
// because the articles that they post from now on are in nobody's home timeline.
func (s *Service) markMerged(ctx context.Context, author ids.ID) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		if marked, err := tx.DB.MergedAuthor.Query().Where(mergedauthor.ID(author)).Exist(ctx); marked || err != nil {
			return err
		}
		tx.Emit(fanOut.Start(author, fanOutWork{Author: author}))
		return sqldb.RetryIfTaken(tx.DB.MergedAuthor.Create().SetID(author).Exec(ctx))
	})
}

func (s *Service) loadMerged(ctx context.Context, readers []ids.ID) (lists []*[]ids.ID, err error) {
	for _, reader := range readers {
		followed, err := call.ListFollowed.Do(ctx, s.peers, call.FollowedQuery{Follower: reader})
		if err != nil {
			return nil, err
		}
		merged, err := s.db.Read.MergedAuthor.Query().Where(mergedauthor.IDIn(followed...)).IDs(ctx)
		if err != nil {
			return nil, err
		}
		lists = append(lists, new(append([]ids.ID{}, merged...))) // Never nil: the cache takes a JSON null for "no such key".
	}
	return lists, nil
}
