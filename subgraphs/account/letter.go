package account

import (
	"cmp"
	"context"
	"errors"
	"time"

	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/email"
	"madang/ent/accountdb/letter"
	"madang/ent/accountdb/link"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/mail"
	"madang/internal/store"
)

const (
	// letterPoll paces the sending. A request does not wake the sender, as the work for a known address
	// would then show in the timing of the next request.
	letterPoll = 500 * time.Millisecond
	// letterLease is how long other processes leave a letter to the one that is sending it.
	letterLease = 3 * mail.SendTimeout
	// settleTimeout bounds noting how a letter fared.
	settleTimeout = 5 * time.Second
)

// oweLetter queues a mail with a link. It stays a row, and becomes no event, so that no stream holds an address.
func (s *Service) oweLetter(ctx context.Context, tx *transaction, by viewer.Viewer, what purpose, user ids.ID, address string) error {
	if err := s.drawAllowance(ctx, tx, what, address); err != nil {
		return err
	}
	return tx.DB.Letter.Create().SetID(tx.NewID()).SetPurpose(string(what)).SetUserID(user).SetAddress(address).
		SetLanguage(string(mail.LanguageOf(by.Languages))).SetDueAt(s.now()).Exec(ctx)
}

// envelope is a letter that this process has taken up, with its new link.
type envelope struct {
	letter *accountdb.Letter
	reader *accountdb.User
	to     string
	link   *Link
}

// sendLetter sends the letter that has been due the longest.
func (s *Service) sendLetter(ctx context.Context) (more bool, err error) {
	due, err := s.db.Read.Letter.Query().Where(letter.DueAtLTE(s.now())).Order(letter.ByDueAt(), letter.ByID()).First(ctx)
	if err != nil {
		return false, accountdb.MaskNotFound(err)
	}
	site, err := s.currentChoices(ctx)
	if err != nil {
		return false, err
	}
	taken, err := store.Write(ctx, s.db, func(tx *transaction) (*envelope, error) { return s.takeUp(ctx, tx, due) })
	if taken == nil {
		return true, err
	}
	failure := s.mail.Send(ctx, s.compose(taken, site))
	// A site that is stopping must still note a mail that has gone, or it would go twice.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	return failure == nil, s.settle(ctx, taken, failure)
}

// takeUp leases a letter and makes its link. It returns nil if the letter is for nobody, or no longer due.
func (s *Service) takeUp(ctx context.Context, tx *transaction, due *accountdb.Letter) (*envelope, error) {
	taken, err := lockReader(ctx, tx, due)
	if accountdb.IsNotFound(err) || fault.Is(err, fault.NotFound) {
		return nil, deleteLetter(ctx, tx, due.ID)
	} else if err != nil {
		return nil, err
	}
	now := s.now()
	leased, err := tx.DB.Letter.Update().Where(letter.ID(due.ID), letter.DueAtLTE(now)).SetDueAt(now.Add(letterLease)).Save(ctx)
	if leased == 0 || err != nil {
		return nil, err
	}
	if purpose(due.Purpose) == toConfirm {
		taken.link, err = s.issueLink(ctx, tx, taken.reader.ID, toConfirm, due.Address, confirmLifetime)
	} else {
		taken.link, err = s.issueLink(ctx, tx, taken.reader.ID, toReset, "", mailedResetLifetime)
	}
	return taken, err
}

// lockReader locks the user whom a letter is for. If their address changes before the lock is had, the change
// has deleted the letter.
func lockReader(ctx context.Context, tx *transaction, due *accountdb.Letter) (*envelope, error) {
	user, to := due.UserID, due.Address
	if purpose(due.Purpose) == toReset {
		confirmed, err := tx.DB.Email.Query().Where(email.AddressKey(due.Address)).Only(ctx)
		if err != nil {
			return nil, err
		}
		user, to = confirmed.ID, confirmed.Address
	}
	reader, err := lockUser(ctx, tx, user)
	return &envelope{letter: due, reader: reader, to: to}, err
}

// settle ends a letter, or sets the time of its next try, which will have a new link.
func (s *Service) settle(ctx context.Context, taken *envelope, failure error) error {
	id, now := taken.letter.ID, s.now()
	age := now.Sub(id.Time())
	isOver := failure == nil || errors.Is(failure, mail.ErrRefused) || age > mail.GiveUpAfter
	if failure != nil {
		s.log.WarnContext(ctx, "a mail was not sent", "user", graph.UserID(taken.reader.ID), "will_retry", !isOver, "error", failure)
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		if failure != nil {
			if _, err := tx.DB.Link.Delete().Where(link.ID(taken.link.id)).Exec(ctx); err != nil {
				return err
			}
		}
		if isOver {
			return deleteLetter(ctx, tx, id)
		}
		return tx.DB.Letter.Update().Where(letter.ID(id)).SetDueAt(now.Add(mail.RetryDelay(age))).Exec(ctx)
	})
}

func deleteLetter(ctx context.Context, tx *transaction, id ids.ID) error {
	_, err := tx.DB.Letter.Delete().Where(letter.ID(id)).Exec(ctx)
	return err
}

func (s *Service) compose(taken *envelope, site *choices) mail.Message {
	language := site.mailLanguage(cmp.Or(taken.letter.Language, taken.reader.Language))
	// The token is in the fragment, which a browser sends to no server, and so to no log.
	url := s.mail.Link("/" + taken.letter.Purpose + "#" + taken.link.Token)
	message := wordings[purpose(taken.letter.Purpose)][language].message(cmp.Or(site.Name, s.defaultName), taken.reader.Handle, url)
	message.To, message.Language = taken.to, language
	return message
}
