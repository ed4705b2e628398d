package follow

import (
	"context"

	"madang/ent/followdb"
	"madang/ent/followdb/followcount"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
)

// Counts is a user's two counts.
type Counts struct{ Followers, Following int }

// lockCount locks the user's counts until the transaction ends, and creates their row if there is none.
func lockCount(ctx context.Context, tx *transaction, user ids.ID) (*followdb.FollowCount, error) {
	err := tx.DB.FollowCount.Create().SetID(user).OnConflictColumns(followcount.FieldID).
		Update(func(u *followdb.FollowCountUpsert) { u.SetIgnore(followcount.FieldVersion) }).Exec(ctx)
	if err != nil {
		return nil, err
	}
	return tx.DB.FollowCount.Get(ctx, user)
}

// lockOpenCount is lockCount for a user's own request, which may have outlasted their account.
func lockOpenCount(ctx context.Context, tx *transaction, user ids.ID) (*followdb.FollowCount, error) {
	count, err := lockCount(ctx, tx, user)
	if err == nil && count.Closed {
		err = fault.New(fault.SessionEnded, "this account has been deleted")
	}
	return count, err
}

// Counts reads users' counts with one query.
func (s *Service) Counts(ctx context.Context, users []ids.ID) ([]*Counts, error) {
	rows, err := s.db.Read.FollowCount.Query().Where(followcount.IDIn(users...)).All(ctx)
	return batch.OrZero(batch.Align(users, rows, func(row *followdb.FollowCount) (ids.ID, Counts) {
		return row.ID, Counts{Followers: row.Followers, Following: row.Following}
	})), err
}
