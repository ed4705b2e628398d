package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"madang/ent/basedb"
	"madang/ent/basedb/receipt"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/text"
)

const (
	keyField     = "idempotencyKey"
	maxKeyLength = 100
	keyLifetime  = 24 * time.Hour
	sweepBatch   = 1000
)

// Request identifies an attempt to create something, so that a retry finds the first result. The
// zero value is a request without a key, which is never a retry.
type Request struct{ keyHash, contentHash string }

// NewRequest checks a user's idempotency key, if there is one, and ties it to the content.
func NewRequest(user ids.ID, key *string, content ...any) (Request, error) {
	if key == nil {
		return Request{}, nil
	}
	trimmed, err := text.Required(keyField, *key, maxKeyLength)
	if err != nil {
		return Request{}, err
	}
	encoded, err := json.Marshal(content)
	return Request{keyHash: hash([]byte(user.String() + trimmed)), contentHash: hash(encoded)}, err
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Admit returns the ID for what a request creates: a new one, or for a retry the first attempt's.
// The caller holds the lock on the shard's counter, which puts concurrent attempts in order.
func (tx *Tx[C]) Admit(ctx context.Context, shard ids.ID, request Request) (id ids.ID, isRetry bool, err error) {
	if request == (Request{}) {
		return tx.NewID(), false, nil
	}
	first, err := tx.base.Receipt.Query().Where(receipt.ShardKey(shard), receipt.KeyHash(request.keyHash)).Only(ctx)
	switch {
	case basedb.IsNotFound(err): // This is the first attempt.
	case err != nil:
		return 0, false, err
	case first.ID < tx.db.oldestReceipt(): // The key has expired, and may be used again.
		if _, err := tx.base.Receipt.Delete().Where(receipt.ShardKey(shard), receipt.ID(first.ID)).Exec(ctx); err != nil {
			return 0, false, err
		}
	case first.ContentHash != request.contentHash:
		return 0, false, fault.New(fault.KeyReused, "this was already sent once, with other content")
	default:
		return first.ID, true, nil
	}
	id = tx.NewID()
	return id, false, tx.base.Receipt.Create().SetID(id).SetShardKey(shard).
		SetKeyHash(request.keyHash).SetContentHash(request.contentHash).Exec(ctx)
}

// SweepReceipts deletes a batch of expired idempotency keys.
func (s *Store[C]) SweepReceipts(ctx context.Context) (more bool, err error) {
	receipts := basedb.Connect(s.db.sql.Autocommit()).Receipt
	expired, err := receipts.Query().Where(receipt.IDLT(s.db.oldestReceipt())).Limit(sweepBatch).IDs(ctx)
	if err != nil || len(expired) == 0 {
		return false, err
	}
	_, err = receipts.Delete().Where(receipt.IDIn(expired...)).Exec(ctx)
	return len(expired) == sweepBatch, err
}

func (db *Database) oldestReceipt() ids.ID { return ids.FirstAt(db.now().Add(-keyLifetime)) }
