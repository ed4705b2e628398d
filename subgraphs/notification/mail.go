package notification

import (
	"context"
	"errors"
	"slices"
	"time"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/ent/notificationdb"
	"madang/ent/notificationdb/inbox"
	"madang/ent/notificationdb/notification"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/mail"
)

// The transaction that stores a notification also notes that it owes a mail, and when its inbox is due. So the
// rows are the queue, and outlast a kill or an outage of the mail server. What a mail says, and whether there still
// is anything to say, is decided only when it is sent.

const (
	// gather is how long the first notification of a burst waits for the rest.
	gather = 10 * time.Second
	// mailGap is the least time between two mails to one user.
	mailGap = 2 * time.Minute
	// lease is how soon a mail is taken up again after its sender was killed.
	lease    = 2 * mail.SendTimeout
	mailPoll = time.Second
	// mailsPerPass are sent side by side, so that a slow server cannot make a pass overrun.
	mailsPerPass = 4
	// maxWeighed is the most notifications that are looked at for one mail. Older ones go unmentioned.
	maxWeighed = 1000
)

var owesMail = notification.OwesMail(true)

// oweMail makes a locked inbox due, unless it is.
func (s *Service) oweMail(ctx context.Context, tx *transaction, to *notificationdb.Inbox) error {
	if to.DueAt != nil {
		return nil
	}
	to.DueAt = new(s.nextMail(to))
	return tx.DB.Inbox.Update().Where(inbox.ID(to.ID)).SetDueAt(*to.DueAt).Exec(ctx)
}

func (s *Service) nextMail(to *notificationdb.Inbox) time.Time {
	due := s.now().Add(gather)
	if to.MailedAt != nil && to.MailedAt.Add(mailGap).After(due) {
		return to.MailedAt.Add(mailGap)
	}
	return due
}

func (s *Service) sendDueMail(ctx context.Context) (more bool, err error) {
	due, err := s.db.Read.Inbox.Query().Where(inbox.DueAtLTE(s.now())).Order(inbox.ByDueAt()).Limit(mailsPerPass).All(ctx)
	if err != nil {
		return false, err
	}
	// One failure must not cancel the others, whose mail the server may just be taking.
	failures, err := verify.Gather(ctx, due, func(ctx context.Context, to *notificationdb.Inbox) ([]error, error) {
		return []error{s.takeTurn(ctx, to)}, nil
	})
	return len(due) == mailsPerPass, errors.Join(append(failures, err)...)
}

// takeTurn sends an inbox's mail, unless another process has claimed it.
func (s *Service) takeTurn(ctx context.Context, to *notificationdb.Inbox) error {
	claimed, err := s.db.Autocommit.Inbox.Update().Where(inbox.ID(to.ID), inbox.DueAtLTE(s.now())).SetDueAt(s.now().Add(lease)).Save(ctx)
	if claimed == 0 || err != nil {
		return err
	}
	owed, err := s.db.Read.Notification.Query().Where(notification.UserID(to.ID), isUnread, owesMail).Order(newestFirst).Limit(maxWeighed).All(ctx)
	if err != nil {
		return err
	}
	wasTried, err := s.send(ctx, to, owed)
	isRefused := errors.Is(err, mail.ErrRefused)
	if err != nil {
		s.log.WarnContext(ctx, "a mail was not sent", "user", to.ID, "dropped", isRefused, "error", err)
	}
	if err != nil && !isRefused {
		retryAt := s.now().Add(mail.RetryDelay(s.now().Sub(owed[len(owed)-1].Position.Time())))
		return s.db.Autocommit.Inbox.Update().Where(inbox.ID(to.ID), inbox.Closed(false)).SetDueAt(retryAt).Exec(ctx)
	}
	return s.finishTurn(ctx, to.ID, owed, wasTried)
}

// send reports false if nothing was left to say, or there is nowhere to say it.
func (s *Service) send(ctx context.Context, to *notificationdb.Inbox, owed []*Notification) (wasTried bool, err error) {
	stale := ids.FirstAt(s.now().Add(-mail.GiveUpAfter))
	owed = slices.DeleteFunc(slices.Clone(owed), func(n *Notification) bool { return !wants(to, n.Kind) || n.Position < stale })
	if len(owed) == 0 {
		return false, nil
	}
	recipients, err := call.LoadRecipients.Do(ctx, s.peers, []ids.ID{to.ID})
	if err != nil || recipients.Each[0] == nil {
		return false, err
	}
	users, err := call.LoadUsers.Do(ctx, s.peers, []ids.ID{to.ID})
	if err != nil || users[0] == nil {
		return false, err
	}
	if owed, err = s.screenFor(ctx, viewer.Viewer{User: to.ID, Role: users[0].Role}).keep(ctx, owed); len(owed) == 0 || err != nil {
		return false, err
	}
	message, err := s.compose(ctx, recipients.Site, *recipients.Each[0], to, owed)
	if message == nil {
		return false, err
	}
	return true, s.sender.Send(ctx, *message)
}

// finishTurn leaves the inbox due if more has come meanwhile.
func (s *Service) finishTurn(ctx context.Context, user ids.ID, owed []*Notification, wasTried bool) error {
	if len(owed) > 0 {
		settled := notification.IDIn(batch.Map(owed, idOf)...)
		if len(owed) == maxWeighed {
			settled = notification.Or(settled, notification.PositionLT(owed[maxWeighed-1].Position))
		}
		if err := s.settleUnread(ctx, user, false, owesMail, settled); err != nil {
			return err
		}
	}
	return s.writeInbox(ctx, user, func(tx *transaction, own *notificationdb.Inbox) error {
		more, err := tx.DB.Notification.Query().Where(notification.UserID(user), isUnread, owesMail).Exist(ctx)
		if own.Closed || err != nil {
			return err
		}
		if wasTried {
			own.MailedAt = new(s.now())
		}
		update := own.Update().SetNillableMailedAt(own.MailedAt)
		if more {
			return update.SetDueAt(s.nextMail(own)).Exec(ctx)
		}
		return update.ClearDueAt().Exec(ctx)
	})
}
