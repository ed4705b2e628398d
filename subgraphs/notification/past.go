package notification

import (
	"context"
	"time"

	"madang/ent/notificationdb"
	"madang/ent/notificationdb/beginning"
	"madang/ent/notificationdb/liker"
	"madang/ent/notificationdb/notification"
	"madang/internal/batch"
	"madang/internal/ids"
)

const (
	lifetime = 90 * 24 * time.Hour
	// rowsPerWrite keeps a statement short, and well within what SQLite and Vitess let it name.
	rowsPerWrite = 500

	theBeginning ids.ID = 1
)

// begin notes the time, unless an earlier start has, and returns what is noted.
func (s *Service) begin(ctx context.Context) (time.Time, error) {
	table := s.db.Autocommit.Beginning
	err := table.Create().SetID(theBeginning).SetBeganAt(s.now().Truncate(time.Millisecond)).OnConflictColumns(beginning.FieldID).
		Update(func(u *notificationdb.BeginningUpsert) { u.SetIgnore(beginning.FieldBeganAt) }).Exec(ctx)
	if err != nil {
		return time.Time{}, err
	}
	row, err := table.Get(ctx, theBeginning)
	if err != nil {
		return time.Time{}, err
	}
	return row.BeganAt, nil
}

// oldestKept is the lowest position that a list shows.
func (s *Service) oldestKept() ids.ID { return ids.FirstAt(s.now().Add(-lifetime)) }

// horizon is where the past ends. What happened before it notifies nobody, because no row says who knows of it:
// there were none yet, or they have expired.
func (s *Service) horizon() ids.ID { return max(ids.FirstAt(s.began), s.oldestKept()) }

// sweep deletes a batch of what has expired.
func (s *Service) sweep(ctx context.Context) (more bool, err error) {
	last := s.oldestKept() - 1
	isExpired := notification.PositionLTE(last)
	expired, err := s.db.Read.Notification.Query().Where(isExpired).Limit(rowsPerWrite).All(ctx)
	if len(expired) == 0 || err != nil {
		return false, err
	}
	likers, err := s.db.Read.Liker.Query().Where(liker.NotificationIDIn(batch.Map(expired, idOf)...), liker.IDLTE(last)).Limit(rowsPerWrite).All(ctx)
	if err != nil {
		return false, err
	}
	if len(likers) > 0 {
		return true, s.dropLikers(ctx, likers)
	}
	// A like may have moved one up since it was read.
	_, err = s.db.Autocommit.Notification.Delete().Where(notification.IDIn(batch.Map(expired, idOf)...), isExpired).Exec(ctx)
	s.announce(batch.Map(expired, recipientOf)...)
	return true, err
}
