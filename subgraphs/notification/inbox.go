package notification

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"madang/contract/viewer"
	"madang/ent/notificationdb"
	"madang/ent/notificationdb/inbox"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// lockInboxes locks the users' inboxes until the transaction ends, and creates those that are missing. It takes
// them in order, so that two batches cannot deadlock.
func lockInboxes(ctx context.Context, tx *transaction, users ...ids.ID) (map[ids.ID]*notificationdb.Inbox, error) {
	users = slices.Compact(slices.Sorted(slices.Values(users)))
	err := tx.DB.Inbox.MapCreateBulk(users, func(row *notificationdb.InboxCreate, i int) { row.SetID(users[i]) }).
		OnConflictColumns(inbox.FieldID).Update(func(u *notificationdb.InboxUpsert) { u.SetIgnore(inbox.FieldClosed) }).Exec(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := tx.DB.Inbox.Query().Where(inbox.IDIn(users...)).All(ctx)
	locked := make(map[ids.ID]*notificationdb.Inbox, len(rows))
	for _, row := range rows {
		locked[row.ID] = row
	}
	return locked, err
}

// writeInbox runs work with one user's inbox locked.
func (s *Service) writeInbox(ctx context.Context, user ids.ID, work func(*transaction, *notificationdb.Inbox) error) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		locked, err := lockInboxes(ctx, tx, user)
		if err != nil {
			return err
		}
		return work(tx, locked[user])
	})
}

func mailedKinds(of *notificationdb.Inbox) []string { return strings.Fields(of.MailedKinds) }

func wants(of *notificationdb.Inbox, kind string) bool { return slices.Contains(mailedKinds(of), kind) }

// joinKinds is the column's value: each kind once, in the schema's order.
func joinKinds(chosen []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return !slices.Contains(chosen, kind) }), " ")
}

// MailedKinds is those that a user wants by mail.
func (s *Service) MailedKinds(ctx context.Context, user ids.ID) ([]string, error) {
	rows, err := s.db.Read.Inbox.Query().Where(inbox.ID(user)).All(ctx)
	return slices.Concat(batch.Map(rows, mailedKinds)...), err
}

// SetMailedKinds replaces the viewer's choice. Someone who is banned may still stop mail.
func (s *Service) SetMailedKinds(ctx context.Context, by viewer.Viewer, chosen []string) error {
	if err := by.MustSignIn(); err != nil {
		return err
	}
	return s.writeInbox(ctx, by.User, func(_ *transaction, own *notificationdb.Inbox) error {
		adds := slices.ContainsFunc(chosen, func(kind string) bool { return !wants(own, kind) })
		if err := by.MayWrite(); adds && err != nil {
			return err
		}
		if own.Closed {
			return nil
		}
		return own.Update().SetMailedKinds(joinKinds(chosen)).SetUnsubscribeKey(cmp.Or(own.UnsubscribeKey, rand.Text())).Exec(ctx)
	})
}
