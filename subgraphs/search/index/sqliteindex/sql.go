package sqliteindex

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"madang/internal/batch"
	"madang/internal/ids"
)

// pool is connections to the file. Parsing a statement takes longer than running most of ours, so each is
// prepared once.
type pool struct {
	db *sql.DB
	// prepared has a *sql.Stmt for each query. Queries are constants, so it stays small.
	prepared sync.Map
}

func newPool(file string, size int, mode string, pragmas ...string) (*pool, error) {
	registerExtension()
	options := url.Values{
		extensionOption: {"1"},
		"mode":          {mode},
		"_txlock":       {"immediate"},
		"_pragma":       append(pragmas, "busy_timeout(5000)", "temp_store(MEMORY)"),
	}
	source := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(file), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return &pool{db: db}, nil
}

func (p *pool) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, ok := p.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := p.db.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	if known, ok := p.prepared.LoadOrStore(query, statement); ok {
		return known.(*sql.Stmt), statement.Close()
	}
	return statement, nil
}

// transaction prepares each statement once, for itself.
type transaction struct {
	*sql.Tx
	prepared map[string]*sql.Stmt
}

func (x *Index) write(ctx context.Context, do func(*transaction) error) error {
	tx, err := x.writer.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := do(&transaction{Tx: tx, prepared: map[string]*sql.Stmt{}}); err != nil {
		_ = tx.Rollback() // The first error is the one that tells why.
		return err
	}
	return tx.Commit()
}

func (tx *transaction) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, ok := tx.prepared[query]; ok {
		return known, nil
	}
	statement, err := tx.PrepareContext(ctx, query)
	if err == nil {
		tx.prepared[query] = statement
	}
	return statement, err
}

func (tx *transaction) exec(ctx context.Context, query string, args ...any) error {
	statement, err := tx.prepare(ctx, query)
	if err != nil {
		return err
	}
	_, err = statement.ExecContext(ctx, args...)
	return err
}

// preparer is a pool or a transaction.
type preparer interface {
	prepare(ctx context.Context, query string) (*sql.Stmt, error)
}

// all reads a query's rows. columns points at the fields of a T that the columns go to.
func all[T any](ctx context.Context, from preparer, columns func(*T) []any, query string, args ...any) ([]T, error) {
	statement, err := from.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return nil, err
	}
	var (
		found []T
		row   T
	)
	for into := columns(&row); rows.Next(); {
		if err := rows.Scan(into...); err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// first is all for a query of one row. It gives the zero value if there is none.
func first[T any](ctx context.Context, from preparer, columns func(*T) []any, query string, args ...any) (row T, err error) {
	rows, err := all(ctx, from, columns, query, args...)
	if len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}

// single is the columns of a query that has one.
func single[T any](value *T) []any { return []any{value} }

// jsonArray is how a statement takes a list, through json_each.
func jsonArray(list []ids.ID) string {
	return "[" + strings.Join(batch.Map(list, func(id ids.ID) string { return strconv.FormatInt(int64(id), 10) }), ",") + "]"
}
