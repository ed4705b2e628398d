package account

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"time"

	"madang/ent/accountdb"
	"madang/ent/accountdb/allowance"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// Rate allows Count at once, and gives that allowance back evenly over Period. The zero value allows all.
type Rate struct {
	Count  int
	Period time.Duration
}

// drawAllowance counts one mail against its mailbox.
//
// This is no @rateLimit, because the gateway charges before a mutation is checked. Requests that fail, and so
// mail nothing, could then use up a member's allowance and keep them from a reset.
func (s *Service) drawAllowance(ctx context.Context, tx *transaction, what purpose, address string) error {
	rate := s.mailboxRate
	if rate.Count == 0 {
		return nil
	}
	now := s.now()
	row, err := lockAllowance(ctx, tx, allowanceID(what, address), now)
	if err != nil {
		return err
	}
	owed := max(0, row.FullAt.Sub(now)) + (rate.Period / time.Duration(rate.Count)).Truncate(time.Microsecond)
	if owed > rate.Period {
		return fault.TooOften("--rate-mailbox", "too many mails have been asked for to this address", owed-rate.Period)
	}
	return row.Update().SetFullAt(now.Add(owed)).Exec(ctx)
}

func lockAllowance(ctx context.Context, tx *transaction, id ids.ID, now time.Time) (*accountdb.Allowance, error) {
	locking := tx.DB.Allowance.Query().Where(allowance.ID(id), sqldb.ForUpdate)
	row, err := locking.Only(ctx)
	if accountdb.IsNotFound(err) {
		row, err = tx.DB.Allowance.Create().SetID(id).SetFullAt(now).Save(ctx)
	}
	if accountdb.IsConstraintError(err) { // Another request has just made it.
		return locking.Only(ctx)
	}
	return row, err
}

// allowanceID hashes the mailbox, so that the row does not hold the address.
func allowanceID(what purpose, address string) ids.ID {
	local, domain, _ := strings.Cut(EmailKey(address), "@")
	// A reset goes only to the very address that was confirmed. A confirmation goes to any, and many
	// providers deliver a.nn+1@ and ann+2@ to ann@.
	if what == toConfirm {
		local, _, _ = strings.Cut(strings.ReplaceAll(local, ".", ""), "+")
	}
	return shortHash(string(what) + " " + local + "@" + domain)
}

func shortHash(text string) ids.ID {
	hash := sha256.Sum256([]byte(text))
	return ids.ID(binary.BigEndian.Uint64(hash[:]) >> 1)
}

func (s *Service) sweepAllowances(ctx context.Context) (more bool, err error) {
	return false, store.Drain(ctx, s.db, func(tx *transaction, limit int) (int, error) {
		isFull := allowance.FullAtLTE(s.now())
		full, err := tx.DB.Allowance.Query().Where(isFull).Limit(limit).IDs(ctx)
		if len(full) > 0 {
			_, err = tx.DB.Allowance.Delete().Where(allowance.IDIn(full...), isFull).Exec(ctx)
		}
		return len(full), err
	})
}
