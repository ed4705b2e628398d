package instance

import (
	"context"
	"errors"
	"time"

	"madang/ent/basedb"
	row "madang/ent/basedb/instance"
	"madang/internal/clock"
)

// An import is recorded under the one node number that no process leases.
const (
	importNode       = 0
	unfinishedHolder = "unfinished import"
	finishedHolder   = "import"
)

var never = time.Unix(0, 0).UTC()

// ErrUnfinishedImport refuses a database that is only partly filled.
var ErrUnfinishedImport = errors.New("an import into this site has not finished; unless it is still running, run madang import again, which starts over")

// Import is what an import has left in a database. It is the zero value if there was none.
type Import struct {
	Unfinished bool
}

// ReadImport returns the database's last import.
func ReadImport(ctx context.Context, db *basedb.Client) (Import, error) {
	found, err := db.Instance.Get(ctx, importNode)
	if err != nil {
		return Import{}, basedb.MaskNotFound(err)
	}
	return Import{Unfinished: found.Holder == unfinishedHolder}, nil
}

// WriteImport records an import.
func WriteImport(ctx context.Context, db *basedb.Client, state Import) error {
	holder := finishedHolder
	if state.Unfinished {
		holder = unfinishedHolder
	}
	updated, err := db.Instance.Update().Where(row.ID(importNode)).SetHolder(holder).SetPingedAt(never).SetReservedUntil(never).Save(ctx)
	if updated > 0 || err != nil {
		return err
	}
	return db.Instance.Create().SetID(importNode).SetHolder(holder).SetPingedAt(never).SetReservedUntil(never).Exec(ctx)
}

// PingImport records when the import was last seen to run.
func PingImport(ctx context.Context, db *basedb.Client, at time.Time) error {
	return db.Instance.Update().Where(row.ID(importNode)).SetPingedAt(at.UTC()).Exec(ctx)
}

// AnyAlive reports whether a process or an import is using the database.
func AnyAlive(ctx context.Context, db *basedb.Client) (bool, error) {
	return db.Instance.Query().Where(pingedAround(clock.System())).Exist(ctx)
}
