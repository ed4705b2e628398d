package notification

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/ent/notificationdb"
	"madang/ent/notificationdb/notification"
	"madang/ent/notificationdb/predicate"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// deliver stores drafts, together with those of the other events that are being handled.
func (s *Service) deliver(ctx context.Context, news ...*Notification) error {
	// A post whose author's account has ended has no author: nobody to tell, and nobody who acted.
	news = slices.DeleteFunc(news, func(n *Notification) bool {
		return n.UserID == 0 || n.UserID == n.ActorID || n.ActorID == 0 && n.Kind != kindModeration
	})
	if len(news) == 0 {
		return nil
	}
	_, err := s.deliveries.DoOrAlone(ctx, news[0].Kind == kindLike, news)
	return err
}

func (s *Service) deliverBatch(ctx context.Context, _ bool, lists [][]*Notification) error {
	for news := range slices.Chunk(slices.Concat(lists...), rowsPerWrite) {
		news, err := s.withoutBlocked(ctx, news)
		if err != nil {
			return err
		}
		if err := store.ExecEach(ctx, s.db, news, recipientOf, func(tx *transaction, news []*Notification) error { return s.save(ctx, tx, news) }); err != nil {
			return err
		}
		// This goes for repeats too, since the first handler may have been killed just here.
		s.announce(batch.Map(news, recipientOf)...)
		if err := s.eraseAgainIfEnded(ctx, batch.Map(news, actorOf)); err != nil {
			return err
		}
	}
	return nil
}

// withoutBlocked keeps what someone did while blocked from showing after an unblock.
func (s *Service) withoutBlocked(ctx context.Context, news []*Notification) (kept []*Notification, err error) {
	blocked, err := call.CheckBlocks.Do(ctx, s.peers, batch.Map(news, func(n *Notification) call.Block { return call.Block{Blocker: n.UserID, Blocked: n.ActorID} }))
	for i, isBlocked := range blocked {
		if !isBlocked {
			kept = append(kept, news[i])
		}
	}
	return kept, err
}

// key names the one notification that a user may have of a subject.
type key struct {
	user    ids.ID
	subject string
}

func keyOf(n *Notification) key { return key{n.UserID, subjectOf(n)} }

func (s *Service) save(ctx context.Context, tx *transaction, news []*Notification) error {
	inboxes, err := lockInboxes(ctx, tx, batch.Map(news, recipientOf)...)
	if err != nil {
		return err
	}
	groups := batch.Group(news, keyOf)
	stored, err := findStored(ctx, tx, batch.Map(groups, func(alike []*Notification) key { return keyOf(alike[0]) }))
	if err != nil {
		return err
	}
	var created []*Notification
	for i, alike := range groups {
		row, inbox := stored[i], inboxes[alike[0].UserID]
		if inbox.Closed || row != nil && row.Kind != kindLike {
			continue
		}
		if row == nil {
			// A copy, because the transaction may run again.
			row = new(*alike[0])
			row.ID, row.ActorCount = tx.NewID(), 0
			created = append(created, row)
		}
		if err := s.addNews(ctx, tx, inbox, row, batch.Distinct(batch.Map(alike, actorOf))); err != nil {
			return err
		}
	}
	return insert(ctx, tx, created)
}

// addNews brings a row to the top of its list, unless it counts these actors already. It saves a row that is not new.
func (s *Service) addNews(ctx context.Context, tx *transaction, inbox *notificationdb.Inbox, row *Notification, actors []ids.ID) (err error) {
	isNew, position := row.Position == 0, row.ID
	if row.Kind == kindLike {
		if actors, position, err = addLikers(ctx, tx, row, actors); len(actors) == 0 || err != nil {
			return err
		}
	}
	// More likes of a notification that is still unread are no reason for another mail.
	if (isNew || row.Seen) && s.sender != nil && wants(inbox, row.Kind) {
		row.OwesMail = true
		if err := s.oweMail(ctx, tx, inbox); err != nil {
			return err
		}
	}
	row.Position, row.ActorID, row.ActorCount = position, actors[len(actors)-1], row.ActorCount+len(actors)
	if isNew {
		return nil
	}
	return tx.DB.Notification.Update().Where(matching(row)).
		SetPosition(row.Position).SetActorID(row.ActorID).SetActorCount(row.ActorCount).SetSeen(false).SetOwesMail(row.OwesMail).Exec(ctx)
}

func findStored(ctx context.Context, tx *transaction, keys []key) ([]*Notification, error) {
	conditions := batch.Map(batch.Group(keys, func(k key) ids.ID { return k.user }), func(own []key) predicate.Notification {
		return notification.And(notification.UserID(own[0].user), notification.SubjectIn(batch.Map(own, func(k key) string { return k.subject })...))
	})
	rows, err := tx.DB.Notification.Query().Where(notification.Or(conditions...)).All(ctx)
	return batch.Align(keys, rows, func(row *Notification) (key, Notification) { return keyOf(row), *row }), err
}

func insert(ctx context.Context, tx *transaction, rows []*Notification) error {
	// With no rows, ent sends no statement.
	return tx.DB.Notification.MapCreateBulk(rows, func(create *notificationdb.NotificationCreate, i int) {
		n := rows[i]
		create.SetID(n.ID).SetUserID(n.UserID).SetSubject(subjectOf(n)).SetPosition(n.Position).SetKind(n.Kind).
			SetActorID(n.ActorID).SetActorCount(n.ActorCount).SetArticleID(n.ArticleID).SetBoardID(n.BoardID).SetCommentID(n.CommentID).
			SetActionID(n.ActionID).SetActionKind(n.ActionKind).SetReason(n.Reason).SetOwesMail(n.OwesMail)
	}).Exec(ctx)
}

// matching names the shard too.
func matching(n *Notification) predicate.Notification {
	return notification.And(notification.UserID(n.UserID), notification.ID(n.ID))
}
