package account

import (
	"context"
	"errors"
	"slices"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/accountdb"
	"madang/ent/accountdb/deletion"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/worker"
)

// The other subgraphs erase a deleted account by its event. Its row here sees that through: it has the event sent
// again until no post or like is left, so a lost event or a write that raced the deletion only delays the end.

const (
	erasurePoll, slowestErasurePoll = time.Second, 10 * time.Minute
	// writesLanded is longer than a request of the user's can have been under way.
	writesLanded   = time.Minute
	erasuresAtOnce = 50
	// scrubRetry is long, as each try reads every database, and holds up its writers if a reader is in the way.
	scrubRetry = time.Minute
)

// followErasures has no time limit for a round, as scrubbing a large database takes minutes.
func (s *Service) followErasures(ctx context.Context) {
	for failing := false; worker.Sleep(ctx, erasurePoll); {
		err := s.advanceErasures(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.WarnContext(ctx, "cannot finish erasing a deleted account, and will keep trying", "error", err)
		}
		failing = err != nil
	}
}

func (s *Service) advanceErasures(ctx context.Context) error {
	due, err := s.db.Read.Deletion.Query().Where(deletion.DueAtLTE(s.now())).Order(deletion.ByDueAt()).Limit(erasuresAtOnce).All(ctx)
	var erased []*accountdb.Deletion
	for i := 0; i < len(due) && err == nil; i++ {
		var isErased bool
		if isErased, err = s.checkErasure(ctx, due[i]); isErased {
			erased = append(erased, due[i])
		}
	}
	if len(erased) == 0 || err != nil {
		return err
	}
	users := batch.Map(erased, func(row *accountdb.Deletion) ids.ID { return row.ID })
	err = stream.EraseParked(ctx, s.bus, event.UserChanged, func(parked event.UserChange) bool {
		return !parked.Deleted && slices.Contains(users, parked.ID)
	})
	if err != nil {
		return err
	}
	if err := s.scrub(ctx); err != nil {
		next := s.now().Add(max(scrubRetry, s.pauseFor(erased[0])))
		return errors.Join(err, s.db.Autocommit.Deletion.Update().Where(deletion.IDIn(users...)).SetDueAt(next).Exec(ctx))
	}
	for i := 0; i < len(erased) && err == nil; i++ {
		update := s.db.Autocommit.Deletion.UpdateOneID(users[i])
		if wasRepeated(erased[i]) {
			update.ClearDueAt()
		} else {
			update.SetDueAt(erased[i].EndedAt.Add(writesLanded))
		}
		err = update.Exec(ctx)
	}
	return err
}

// pauseFor grows with the time that an erasure has taken.
func (s *Service) pauseFor(row *accountdb.Deletion) time.Duration {
	return min(s.now().Sub(row.EndedAt)/10, slowestErasurePoll)
}

// wasRepeated reports that the event was also sent after the user's last write had landed.
func wasRepeated(row *accountdb.Deletion) bool { return row.SentAt.Sub(row.EndedAt) >= writesLanded }

// checkErasure reports that nothing is left to wait for. Otherwise it says when to look again.
func (s *Service) checkErasure(ctx context.Context, row *accountdb.Deletion) (isErased bool, err error) {
	remains, err := s.hasRemains(ctx, row.ID)
	now := s.now()
	sendsAgain := now.Sub(row.SentAt) >= writesLanded && (remains || !wasRepeated(row))
	if err != nil || !remains && !sendsAgain {
		return err == nil, err
	}
	return false, store.Exec(ctx, s.db, func(tx *transaction) error {
		update := tx.DB.Deletion.UpdateOneID(row.ID).SetDueAt(now.Add(s.pauseFor(row)))
		if sendsAgain {
			// An archive that was written during the deletion has the user as well.
			if err := eraseUser(ctx, tx, row.ID); err != nil {
				return err
			}
			tx.Emit(event.AccountDeleted.Event(0, event.Deletion{User: row.ID, DeletePosts: row.DeletesPosts}))
			update.SetSentAt(now)
		}
		return update.Exec(ctx)
	})
}

func (s *Service) hasRemains(ctx context.Context, user ids.ID) (bool, error) {
	if hasPosts, err := call.HasPosts(ctx, s.peers, user); hasPosts {
		return true, err
	}
	for _, ofComments := range []bool{false, true} {
		if likes, err := call.ListLikes.Do(ctx, s.peers, call.LikerRange{User: user, OfComments: ofComments, Limit: 1}); len(likes) > 0 || err != nil {
			return true, err
		}
	}
	return false, nil
}
