package sqldb

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"net"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"madang/internal/fault"
)

// driver lets any ent client work on a pool, or inside a transaction that it does not own.
type driver struct{ *entsql.Driver }

func (db *DB) driver(target entsql.ExecQuerier) dialect.Driver {
	return driver{entsql.NewDriver(db.dialect, entsql.Conn{ExecQuerier: connection{target, db.Observe}})}
}

func (d driver) Tx(context.Context) (dialect.Tx, error) { return dialect.NopTx(d), nil }

func (driver) Close() error { return nil }

type connection struct {
	target  entsql.ExecQuerier
	observe Observer
}

func (c connection) ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error) {
	defer c.report(ctx, statement, time.Now())
	result, err := c.target.ExecContext(ctx, statement, args...)
	return result, classify(err)
}

func (c connection) QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	defer c.report(ctx, statement, time.Now())
	rows, err := c.target.QueryContext(ctx, statement, args...)
	return rows, classify(err)
}

func (c connection) report(ctx context.Context, statement string, began time.Time) {
	if c.observe != nil {
		c.observe(ctx, statement, time.Since(began))
	}
}

// classify marks the errors that waiting may cure.
func classify(err error) error {
	if err == nil {
		return nil
	}
	_, network := errors.AsType[net.Error](err)
	// A transaction is done early only when its context has ended.
	if network || errors.Is(err, sqldriver.ErrBadConn) || errors.Is(err, sql.ErrTxDone) || isMySQLOutage(err) || isSQLiteOutage(err) {
		return fault.Outage("the database", err)
	}
	return err
}
