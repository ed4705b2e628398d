package follow

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/followdb"
	"madang/ent/followdb/followcount"
	"madang/ent/followdb/follower"
	"madang/ent/followdb/following"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	storedFollowers := storedCounts(func(c *followdb.FollowCount) int { return c.Followers })
	call.ListFollows.Serve(h.Calls, s.listFollows)
	call.CountFollowers.Serve(h.Calls, func(ctx context.Context, users []ids.ID) ([]int, error) {
		return storedFollowers(ctx, s.db.Read, users)
	})
	lock := func(ctx context.Context, tx *transaction, user ids.ID) error {
		_, err := lockCount(ctx, tx, user)
		return err
	}
	// The counts are checked first, because repairing a follow adds to a count and emits the result.
	h.AddChecks(
		verify.Counter[*followdb.Client, ids.ID]{
			What: "following count", DB: s.db, Walk: walk.Users(h.Peers), ID: graph.UserID, Lock: lock, Rows: countFollowingRows,
			Stored: storedCounts(func(c *followdb.FollowCount) int { return c.Following }),
			Set: func(ctx context.Context, tx *transaction, user ids.ID, count int) error {
				return tx.DB.FollowCount.Update().Where(followcount.ID(user)).SetFollowing(count).Exec(ctx)
			},
			Fill: fillCounts(followcount.FieldFollowing),
		}.Check(),
		verify.Counter[*followdb.Client, ids.ID]{
			What: "follower count", DB: s.db, Walk: walk.Users(h.Peers), ID: graph.UserID, Lock: lock, Rows: countFollowerRows,
			Stored: storedFollowers,
			Set: func(ctx context.Context, tx *transaction, user ids.ID, count int) error {
				return tx.DB.FollowCount.Update().Where(followcount.ID(user)).SetFollowers(count).Exec(ctx)
			},
			Fill: fillCounts(followcount.FieldFollowers),
		}.Check(),
		s.followsCheck(),
		s.unfollowsCheck(),
		s.blocksCheck(),
		s.erasuresCheck(),
	)
}

func (s *Service) listFollows(ctx context.Context, users []ids.ID) (*[]event.Follow, error) {
	query, several := s.db.Read.Following.Query().Where(following.UserIDIn(users...)), len(users) > 1
	if several {
		query.Limit(maxFollowing + 1)
	}
	rows, err := query.All(ctx)
	if several && len(rows) > maxFollowing {
		return nil, nil
	}
	return new(batch.Map(rows, func(row *followdb.Following) event.Follow {
		return event.Follow{Follower: row.UserID, Followed: row.FollowedID, Since: row.ID}
	})), err
}

func storedCounts(pick func(*followdb.FollowCount) int) func(context.Context, *followdb.Client, []ids.ID) ([]int, error) {
	return func(ctx context.Context, db *followdb.Client, users []ids.ID) ([]int, error) {
		rows, err := db.FollowCount.Query().Where(followcount.IDIn(users...)).All(ctx)
		return verify.Values(users, rows, func(row *followdb.FollowCount) (ids.ID, int) { return row.ID, pick(row) }), err
	}
}

func fillCounts(column string) func(context.Context, *followdb.Client, []verify.Change[ids.ID, int]) error {
	return func(ctx context.Context, db *followdb.Client, counts []verify.Change[ids.ID, int]) error {
		rows := make([]*followdb.FollowCountCreate, len(counts))
		for i, count := range counts {
			rows[i] = db.FollowCount.Create().SetID(count.Key).SetVersion(importedVersion)
			if err := rows[i].Mutation().SetField(column, count.Want); err != nil {
				return err
			}
		}
		return db.FollowCount.CreateBulk(rows...).OnConflictColumns(followcount.FieldID).
			Update(func(u *followdb.FollowCountUpsert) { u.SetExcluded(column) }).Exec(ctx)
	}
}

// rowsOfUser is one group of a count by user.
type rowsOfUser struct {
	User  ids.ID `sql:"user_id"`
	Count int
}

func (r rowsOfUser) entry() (ids.ID, int) { return r.User, r.Count }

func countFollowingRows(ctx context.Context, db *followdb.Client, users []ids.ID) ([]int, error) {
	var groups []rowsOfUser
	err := db.Following.Query().Where(following.UserIDIn(users...)).GroupBy(following.FieldUserID).Aggregate(followdb.Count()).Scan(ctx, &groups)
	return verify.Values(users, groups, rowsOfUser.entry), err
}

func countFollowerRows(ctx context.Context, db *followdb.Client, users []ids.ID) ([]int, error) {
	var groups []rowsOfUser
	err := db.Follower.Query().Where(follower.UserIDIn(users...), follower.SinceGT(0)).
		GroupBy(follower.FieldUserID).Aggregate(followdb.Count()).Scan(ctx, &groups)
	return verify.Values(users, groups, rowsOfUser.entry), err
}
