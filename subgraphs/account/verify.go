package account

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/accountdb"
	"madang/ent/accountdb/ban"
	"madang/ent/accountdb/user"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/store"
)

func (s *Service) declareChecks(h *host.Host) {
	call.ScanUsers.Serve(h.Calls, s.scanUsers)
	call.ScanDeletedUsers.Serve(h.Calls, s.scanDeleted)
	summaries := verify.Table[ids.ID, banSummary]{
		What: "summary of bans", Stage: verify.Owned, Walk: walk.Users(h.Peers), ID: graph.UserID,
		Want: s.wantedSummaries, Have: s.storedSummaries, Store: s.repairSummaries,
	}.Check()
	summaries.Fill = s.fillSummaries
	h.AddChecks(s.emailKeyCheck(h))
	h.AddChecks(summaries, s.erasures(), verify.Part[ids.ID, event.User]{What: "cached profile", Part: s.profiles, Walk: walk.Users(h.Peers), ID: graph.UserID}.Check())
}

func (s *Service) scanUsers(ctx context.Context, scan call.Scan) ([]ids.ID, error) {
	return s.db.Read.User.Query().Where(user.IDGT(scan.After)).Order(user.ByID()).Limit(scan.Limit).IDs(ctx)
}

func (s *Service) wantedSummaries(ctx context.Context, users []ids.ID) ([]banSummary, error) {
	rows, err := s.db.Read.Ban.Query().Where(ban.UserIDIn(users...)).All(ctx)
	bans := map[ids.ID][]*accountdb.Ban{}
	for _, row := range rows {
		bans[row.UserID] = append(bans[row.UserID], row)
	}
	return batch.Map(users, func(id ids.ID) banSummary { return summarize(bans[id]) }), err
}

func (s *Service) storedSummaries(ctx context.Context, users []ids.ID) ([]banSummary, error) {
	rows, err := s.db.Read.User.Query().Where(user.IDIn(users...)).All(ctx)
	return verify.Values(users, rows, func(row *accountdb.User) (ids.ID, banSummary) { return row.ID, storedSummary(row) }), err
}

// repairSummaries sums up afresh under each user's lock, so that it cannot free a user who has just been banned.
func (s *Service) repairSummaries(ctx context.Context, changes []verify.Change[ids.ID, banSummary]) error {
	for _, change := range changes {
		err := store.Exec(ctx, s.db, func(tx *transaction) error {
			locked, err := lockUser(ctx, tx, change.Key)
			if err == nil {
				_, err = sumUpBans(ctx, tx, operator, locked)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// fillSummaries leaves imported users at their versions.
func (s *Service) fillSummaries(ctx context.Context, users []ids.ID) error {
	wanted, err := s.wantedSummaries(ctx, users)
	if err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		for i, summary := range wanted {
			if summary == (banSummary{}) {
				continue
			}
			if err := summary.setIn(tx.DB.User.UpdateOneID(users[i])).Exec(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}
