package instance

import (
	"context"
	"hash/crc32"
	"time"

	"madang/ent/basedb"
	row "madang/ent/basedb/instance"
	"madang/internal/batch"
	"madang/internal/ids"
)

// stampID is the ID of a stamp's row. A stamp is a named text of up to 255 characters. Stamps are kept in the
// instances table, far above the node numbers, because every database and every VSchema already has that
// table. The IDs are positive, since Vitess's numeric vindexes cannot route negative ones.
func stampID(name string) int64 { return 1<<32 + int64(crc32.ChecksumIEEE([]byte(name))) }

// ReadStamps returns the texts by name. A stamp that was never written is empty.
func ReadStamps(ctx context.Context, db *basedb.Client, names ...string) (map[string]string, error) {
	rows, err := db.Instance.Query().Where(row.IDIn(batch.Map(names, stampID)...)).All(ctx)
	texts := map[string]string{}
	for _, name := range names {
		for _, found := range rows {
			if found.ID == stampID(name) {
				texts[name] = found.Holder
			}
		}
	}
	return texts, err
}

// SwapStamp writes a stamp if it still has the old text, and reports whether it had.
func SwapStamp(ctx context.Context, db *basedb.Client, name, old, text string) (bool, error) {
	return SwapRow(ctx, db, ids.ID(stampID(name)), old, text, never)
}

// ReadRow reads a stamp that is known by its row's ID, as a job's is.
func ReadRow(ctx context.Context, db *basedb.Client, id ids.ID) (string, error) {
	found, err := db.Instance.Get(ctx, int64(id))
	if err != nil {
		return "", basedb.MaskNotFound(err)
	}
	return found.Holder, nil
}

// SwapRow is SwapStamp for such a stamp. An empty text deletes it, and so may DeleteExpired after the given time.
func SwapRow(ctx context.Context, db *basedb.Client, id ids.ID, old, text string, expires time.Time) (bool, error) {
	unchanged := row.And(row.ID(int64(id)), row.Holder(old))
	switch {
	case text == "":
		matched, err := db.Instance.Delete().Where(unchanged).Exec(ctx)
		return matched > 0, err
	case old != "":
		matched, err := db.Instance.Update().Where(unchanged).SetHolder(text).SetReservedUntil(expires.UTC()).Save(ctx)
		return matched > 0, err
	}
	err := db.Instance.Create().SetID(int64(id)).SetHolder(text).SetPingedAt(never).SetReservedUntil(expires.UTC()).Exec(ctx)
	if basedb.IsConstraintError(err) {
		return false, nil
	}
	return err == nil, err
}

// DeleteExpired deletes up to limit expired stamps, among those whose IDs are first or above.
func DeleteExpired(ctx context.Context, db *basedb.Client, first ids.ID, now time.Time, limit int) (int, error) {
	expired, err := db.Instance.Query().Where(row.IDGTE(int64(first)), row.ReservedUntilLT(now.UTC())).Limit(limit).IDs(ctx)
	if len(expired) == 0 || err != nil {
		return 0, err
	}
	return db.Instance.Delete().Where(row.IDIn(expired...)).Exec(ctx)
}

// RaiseStamp replaces a stamp that exists, if the new text sorts after it.
func RaiseStamp(ctx context.Context, db *basedb.Client, name, text string) error {
	return db.Instance.Update().Where(row.ID(stampID(name)), row.HolderLT(text)).SetHolder(text).Exec(ctx)
}

// IsUsed reports whether a process or an import has ever worked on the database. Stamps do not count.
func IsUsed(ctx context.Context, db *basedb.Client) (bool, error) {
	return db.Instance.Query().Where(row.IDLTE(ids.MaxNode)).Exist(ctx)
}
