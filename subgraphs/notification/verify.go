package notification

import (
	"context"

	"madang/contract/walk"
	"madang/ent/notificationdb"
	"madang/ent/notificationdb/inbox"
	"madang/ent/notificationdb/liker"
	"madang/ent/notificationdb/notification"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

// Notifications are not derived data. One whose event was lost is not made later, when it would be news of the past.

// ref names a notification together with its shard.
type ref struct{ id, user ids.ID }

func idOfRef(r ref) ids.ID { return r.id }

func (s *Service) likersCheck() verify.Check[ref] {
	rows := verify.Keyset(idOf, func(ctx context.Context, last ids.ID) ([]*Notification, error) {
		return s.db.Read.Notification.Query().Where(notification.IDGT(last), notification.Kind(kindLike)).Order(notification.ByID()).Limit(verify.PageSize).All(ctx)
	})
	return verify.Counter[*notificationdb.Client, ref]{
		What: "likers of a notification", DB: s.db, ID: func(r ref) string { return graph.NotificationID(r.id) },
		Walk:   verify.Keys(rows, func(n *Notification) ref { return ref{n.ID, n.UserID} }),
		Stored: storedLikers, Rows: countLikerRows,
		Lock: func(ctx context.Context, tx *transaction, r ref) error {
			_, err := lockInboxes(ctx, tx, r.user)
			return err
		},
		Set: func(ctx context.Context, tx *transaction, r ref, _ int) error {
			return sumUpLikers(ctx, tx, &Notification{ID: r.id, UserID: r.user})
		},
	}.Check()
}

func usersOf(refs []ref) []ids.ID {
	return batch.Distinct(batch.Map(refs, func(r ref) ids.ID { return r.user }))
}

func storedLikers(ctx context.Context, db *notificationdb.Client, refs []ref) ([]int, error) {
	rows, err := db.Notification.Query().Where(notification.UserIDIn(usersOf(refs)...), notification.IDIn(batch.Map(refs, idOfRef)...)).All(ctx)
	return verify.Values(refs, rows, func(n *Notification) (ref, int) { return ref{n.ID, n.UserID}, n.ActorCount }), err
}

func countLikerRows(ctx context.Context, db *notificationdb.Client, refs []ref) ([]int, error) {
	counts, err := countLikers(ctx, db, liker.UserIDIn(usersOf(refs)...), liker.NotificationIDIn(batch.Map(refs, idOfRef)...))
	return batch.Map(refs, func(r ref) int { return counts[r.id] }), err
}

func (s *Service) erasuresCheck() verify.Check[ids.ID] {
	return walk.Erasure{
		What: "notifications of a deleted account", ID: graph.UserID, Chunk: s.eraseSome,
		IsLeft: func(ctx context.Context, user ids.ID) (bool, error) {
			if left, err := s.findLeft(ctx, user); len(left.likers)+len(left.notifications) > 0 || err != nil {
				return true, err
			}
			return s.db.Read.Inbox.Query().Where(inbox.ID(user), inbox.UnsubscribeKeyNEQ("")).Exist(ctx)
		},
		Close: func(ctx context.Context, user ids.ID) error {
			return s.writeInbox(ctx, user, func(_ *transaction, own *notificationdb.Inbox) error { return closeInbox(ctx, own) })
		},
	}.Check(s.peers)
}
