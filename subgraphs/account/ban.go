package account

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/ban"
	"madang/ent/accountdb/predicate"
	"madang/ent/accountdb/user"
	"madang/internal/ids"
	"madang/internal/store"
)

// SetBanned bans a user of a lower role with no end, or lifts all of the user's bans.
func (s *Service) SetBanned(ctx context.Context, by viewer.Viewer, id ids.ID, banned bool) (*event.User, error) {
	return s.moderate(ctx, by, id, func(tx *transaction, target *accountdb.User) (*event.User, error) {
		before := userOf(target)
		isSo := banned && before.Banned && before.BannedUntil == nil || !banned && !before.IsBannedAt(s.now())
		if err := by.MayBan(viewer.Role(target.Role)); err != nil || isSo {
			return before, err
		}
		action := event.StaffAction{ID: tx.NewID(), Kind: event.Ban, Actor: by.User, User: id}
		var err error
		if banned {
			err = tx.DB.Ban.Create().SetID(action.ID).SetUserID(id).SetActionID(action.ID).SetReason("").SetHidesProfile(false).Exec(ctx)
		} else {
			action.Kind = event.Unban
			err = tx.DB.Ban.Update().Where(ban.UserID(id), ban.Stopped(0)).SetStopped(action.ID).Exec(ctx)
		}
		if err != nil {
			return nil, err
		}
		tx.Emit(event.StaffActed.Event(0, action))
		return sumUpBans(ctx, tx, by.User, target)
	})
}

// setBan serves call.SetBan. Moderation has checked the actor's rights, and keeps the log.
func (s *Service) setBan(ctx context.Context, order call.BanOrder) (ids.ID, error) {
	return store.Write(ctx, s.db, func(tx *transaction) (ids.ID, error) {
		target, err := lockUser(ctx, tx, order.User)
		if errors.Is(err, call.ErrNoUser) {
			return ids.Max, nil // The account has ended, and the order's work must still come to an end.
		} else if err != nil {
			return 0, err
		}
		row, err := saveBan(ctx, tx, order)
		if err != nil {
			return 0, err
		}
		_, err = sumUpBans(ctx, tx, order.Actor, target)
		return endOf(row), err
	})
}

// saveBan makes the row for whichever comes first, the ban or its undo.
func saveBan(ctx context.Context, tx *transaction, order call.BanOrder) (*accountdb.Ban, error) {
	row, err := tx.DB.Ban.Query().Where(ban.UserID(order.User), ban.ActionID(order.Mark.Action)).Only(ctx)
	if accountdb.IsNotFound(err) {
		create := tx.DB.Ban.Create().SetID(tx.NewID()).SetUserID(order.User).SetActionID(order.Mark.Action).
			SetReason(order.Reason).SetHidesProfile(order.HidesProfile)
		if order.Until != nil {
			create.SetEndsAt(order.Until.UTC().Truncate(time.Microsecond))
		}
		row, err = create.Save(ctx)
	}
	if err != nil || !order.Mark.Undone || row.Undone {
		return row, err
	}
	return row.Update().SetUndone(true).SetStopped(cmp.Or(row.Stopped, tx.NewID())).Save(ctx)
}

// endOf is the ID from which on a ban no longer stops its user.
func endOf(row *accountdb.Ban) ids.ID {
	end := cmp.Or(row.Stopped, ids.Max)
	// This compares times, because a far one has no ID.
	if row.EndsAt != nil && row.EndsAt.Before(end.Time().Add(time.Millisecond)) {
		return ids.FirstAt(*row.EndsAt)
	}
	return end
}

// banSummary is what a user's row repeats of the user's bans. It does not depend on the time, so nothing has to
// be written when a ban runs out.
type banSummary struct {
	Banned bool
	// Until is zero for a ban with no end.
	Until         time.Time
	Reason        string
	ProfileHidden bool
}

// summarize takes the ban that ends last, and of several such the newest.
func summarize(bans []*accountdb.Ban) (summary banSummary) {
	slices.SortFunc(bans, func(a, b *accountdb.Ban) int { return cmp.Compare(a.ActionID, b.ActionID) })
	for _, row := range bans {
		summary.ProfileHidden = summary.ProfileHidden || row.HidesProfile && !row.Undone
		endsLast := !summary.Banned || row.EndsAt == nil || !summary.Until.IsZero() && !row.EndsAt.Before(summary.Until)
		if row.Stopped == 0 && endsLast {
			summary.Banned, summary.Until, summary.Reason = true, instantOrZero(row.EndsAt), row.Reason
		}
	}
	return summary
}

func storedSummary(row *accountdb.User) banSummary {
	return banSummary{Banned: row.Banned, Until: instantOrZero(row.BannedUntil), Reason: row.BanReason, ProfileHidden: row.ProfileHidden}
}

func instantOrZero(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}

func (b banSummary) setIn(update *accountdb.UserUpdateOne) *accountdb.UserUpdateOne {
	update.SetBanned(b.Banned).SetBanReason(b.Reason).SetProfileHidden(b.ProfileHidden)
	if b.Until.IsZero() {
		return update.ClearBannedUntil()
	}
	return update.SetBannedUntil(b.Until)
}

// sumUpBans brings a locked user's row in line with the user's bans.
func sumUpBans(ctx context.Context, tx *transaction, actor ids.ID, locked *accountdb.User) (*event.User, error) {
	bans, err := tx.DB.Ban.Query().Where(ban.UserID(locked.ID)).All(ctx)
	summary := summarize(bans)
	if err != nil || summary == storedSummary(locked) {
		return userOf(locked), err
	}
	return saveNextVersion(ctx, tx, actor, event.UserBannedSet, summary.setIn(locked.Update()))
}

// isBanned is event.User.IsBannedAt as SQL. "banned = 1" can use the index, which ent's bare "banned" cannot.
func (s *Service) isBanned() predicate.User {
	return user.And(sql.FieldEQ(user.FieldBanned, 1), user.Or(user.BannedUntilIsNil(), user.BannedUntilGT(s.now())))
}
