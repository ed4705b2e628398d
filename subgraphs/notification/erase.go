package notification

import (
	"context"

	"madang/contract/event"
	"madang/ent/notificationdb"
	"madang/ent/notificationdb/inbox"
	"madang/ent/notificationdb/liker"
	"madang/ent/notificationdb/notification"
	"madang/internal/batch"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
)

// erasure deletes the notifications of a user whose account has ended, and those that the user caused. Their
// closed inbox stays, and stops late events.
var erasure = jobs.Kind[ids.ID]{Name: "erase_notifications"}

// likesPerChunk is low because each like takes a recount of its notification, and on shards a transaction.
const likesPerChunk = 20

func (s *Service) startErasing(ctx context.Context, deleted event.Deletion) error {
	return s.writeInbox(ctx, deleted.User, func(tx *transaction, own *notificationdb.Inbox) error {
		tx.Emit(erasure.Start(own.ID, own.ID))
		return closeInbox(ctx, own)
	})
}

func closeInbox(ctx context.Context, locked *notificationdb.Inbox) error {
	return locked.Update().SetClosed(true).SetMailedKinds("").SetUnsubscribeKey("").ClearDueAt().ClearMailedAt().Exec(ctx)
}

// eraseAgainIfEnded follows a delivery. That commits and then looks for closed inboxes, while an erasure closes
// one and then looks for rows. So at least one of the two sees the other, though they are on different shards.
func (s *Service) eraseAgainIfEnded(ctx context.Context, actors []ids.ID) error {
	ended, err := s.db.Read.Inbox.Query().Where(inbox.IDIn(batch.Distinct(actors)...), inbox.Closed(true)).IDs(ctx)
	for i := 0; i < len(ended) && err == nil; i++ {
		err = store.Exec(ctx, s.db, func(tx *transaction) error {
			tx.Emit(erasure.Start(ended[i], ended[i]))
			return nil
		})
	}
	return err
}

// eraseSome is the job's work.
func (s *Service) eraseSome(ctx context.Context, user ids.ID) (next *ids.ID, err error) {
	left, err := s.findLeft(ctx, user)
	switch {
	case err != nil:
		return nil, err
	case len(left.likers) > 0:
		return &user, s.dropLikers(ctx, left.likers)
	case len(left.notifications) > 0:
		_, err := s.db.Autocommit.Notification.Delete().Where(notification.IDIn(batch.Map(left.notifications, idOf)...)).Exec(ctx)
		s.announce(batch.Map(left.notifications, recipientOf)...)
		return &user, err
	}
	return nil, nil
}

// leftovers is a chunk of what there is of a user. Likers must go before their notifications.
type leftovers struct {
	likers        []*notificationdb.Liker
	notifications []*Notification
}

func (s *Service) findLeft(ctx context.Context, user ids.ID) (left leftovers, err error) {
	db := s.db.Read
	if left.likers, err = db.Liker.Query().Where(liker.ActorID(user)).Limit(likesPerChunk).All(ctx); len(left.likers) > 0 || err != nil {
		return left, err
	}
	caused := db.Notification.Query().Where(notification.ActorID(user), notification.KindNEQ(kindLike))
	if left.notifications, err = caused.Limit(rowsPerWrite).All(ctx); len(left.notifications) > 0 || err != nil {
		return left, err
	}
	if left.notifications, err = db.Notification.Query().Where(notification.UserID(user)).Limit(rowsPerWrite).All(ctx); len(left.notifications) == 0 || err != nil {
		return left, err
	}
	left.likers, err = db.Liker.Query().Where(liker.UserID(user), liker.NotificationIDIn(batch.Map(left.notifications, idOf)...)).Limit(rowsPerWrite).All(ctx)
	return left, err
}
