package notification

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/ent/notificationdb"
	"madang/ent/notificationdb/liker"
	"madang/ent/notificationdb/predicate"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// A notification of likes repeats three things of its likers' rows: how many there are, and the last one's actor
// and ID.

func likersOf(n *Notification) predicate.Liker {
	return liker.And(liker.UserID(n.UserID), liker.NotificationID(n.ID))
}

// addLikers returns those of the actors who are new, and the ID of the last one's row.
func addLikers(ctx context.Context, tx *transaction, to *Notification, actors []ids.ID) (added []ids.ID, last ids.ID, err error) {
	var known []ids.ID
	if to.ActorCount > 0 {
		if err := tx.DB.Liker.Query().Where(likersOf(to), liker.ActorIDIn(actors...)).Select(liker.FieldActorID).Scan(ctx, &known); err != nil {
			return nil, 0, err
		}
	}
	added = slices.DeleteFunc(actors, func(actor ids.ID) bool { return slices.Contains(known, actor) })
	err = tx.DB.Liker.MapCreateBulk(added, func(row *notificationdb.LikerCreate, i int) {
		last = tx.NewID()
		row.SetID(last).SetUserID(to.UserID).SetNotificationID(to.ID).SetActorID(added[i])
	}).Exec(ctx)
	return added, last, err
}

func (s *Service) dropLikers(ctx context.Context, rows []*notificationdb.Liker) error {
	recipient := func(row *notificationdb.Liker) ids.ID { return row.UserID }
	defer s.announce(batch.Map(rows, recipient)...)
	return store.ExecEach(ctx, s.db, rows, recipient, func(tx *transaction, rows []*notificationdb.Liker) error {
		if _, err := lockInboxes(ctx, tx, batch.Map(rows, recipient)...); err != nil {
			return err
		}
		for _, together := range batch.Group(rows, func(row *notificationdb.Liker) ids.ID { return row.NotificationID }) {
			of := &Notification{ID: together[0].NotificationID, UserID: together[0].UserID}
			dropped := liker.IDIn(batch.Map(together, func(row *notificationdb.Liker) ids.ID { return row.ID })...)
			if _, err := tx.DB.Liker.Delete().Where(likersOf(of), dropped).Exec(ctx); err != nil {
				return err
			}
			if err := sumUpLikers(ctx, tx, of); err != nil {
				return err
			}
		}
		return nil
	})
}

// sumUpLikers brings a notification in line with its likers, and deletes one that has none. Its inbox must be locked.
func sumUpLikers(ctx context.Context, tx *transaction, n *Notification) error {
	last, err := lastLiker(ctx, tx.DB, n)
	if notificationdb.IsNotFound(err) {
		_, err = tx.DB.Notification.Delete().Where(matching(n)).Exec(ctx)
		return err
	} else if err != nil {
		return err
	}
	count, err := tx.DB.Liker.Query().Where(likersOf(n)).Count(ctx)
	if err != nil {
		return err
	}
	return tx.DB.Notification.Update().Where(matching(n)).SetActorCount(count).SetActorID(last.ActorID).SetPosition(last.ID).Exec(ctx)
}

func lastLiker(ctx context.Context, db *notificationdb.Client, n *Notification, among ...predicate.Liker) (*notificationdb.Liker, error) {
	return db.Liker.Query().Where(likersOf(n)).Where(among...).Order(liker.ByID(sql.OrderDesc())).First(ctx)
}

// countLikers answers for each notification that has any.
func countLikers(ctx context.Context, db *notificationdb.Client, where ...predicate.Liker) (map[ids.ID]int, error) {
	var groups []struct {
		Notification ids.ID `sql:"notification_id"`
		Count        int
	}
	err := db.Liker.Query().Where(where...).GroupBy(liker.FieldNotificationID).Aggregate(notificationdb.Count()).Scan(ctx, &groups)
	counts := make(map[ids.ID]int, len(groups))
	for _, group := range groups {
		counts[group.Notification] = group.Count
	}
	return counts, err
}
