package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path"

	atlas "ariga.io/atlas/sql/migrate"
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	entschema "entgo.io/ent/dialect/sql/schema"
	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

// Schema describes one database.
type Schema struct {
	// Migrations holds goose files, under migrations/mysql and migrations/sqlite3.
	Migrations fs.FS
	// Tables is the ent model that the migrations must arrive at.
	Tables []*entschema.Table
	// AsIs refuses a database that would have to be created or migrated.
	AsIs bool
	// ForImport opens SQLite for bulk writes that a power cut may undo. Close makes them durable.
	ForImport bool
}

// ErrAbsent refuses a database that is not there, with Schema.AsIs.
var ErrAbsent = errors.New("it is missing or empty; give the store flags that the site runs with, or run madang serve, which says what to do")

func (s Schema) migrate(ctx context.Context, dialect string, pool *sql.DB) error {
	files, err := fs.Sub(s.Migrations, path.Join("migrations", dialect))
	if err != nil {
		return err
	}
	versions, err := versionStore(dialect)
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectCustom, pool, files, goose.WithStore(versions), goose.WithDisableGlobalRegistry(true))
	if errors.Is(err, goose.ErrNoMigrations) {
		return nil // A new database, whose first migration is being written.
	} else if err != nil {
		return err
	}
	current, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("a newer Madang has migrated it to version %d, and this one knows only %d", current, known)
	}
	if s.AsIs && current == 0 {
		return ErrAbsent
	}
	if s.AsIs && current < known {
		return fmt.Errorf("it is at version %d, and this Madang needs %d; use the binary that last served the site, "+
			"or first run madang migrate, after which that binary cannot open it", current, known)
	}
	for {
		_, err = migrator.Up(ctx)
		failed, ok := errors.AsType[*goose.PartialError](err)
		if !ok || !isAlreadyAdded(failed.Err) {
			return err
		}
		// MySQL has no ADD COLUMN IF NOT EXISTS, and cannot roll it back. So it is a migration's last
		// statement, and finding its column or index means that a run was cut short just before it was recorded.
		if err := versions.Insert(ctx, pool, database.InsertRequest{Version: failed.Failed.Source.Version}); err != nil {
			return err
		}
	}
}

func isAlreadyAdded(err error) bool {
	// A statement that replaces an index is refused first for the one that it has dropped.
	const duplicateColumn, duplicateIndex, cannotDrop = 1060, 1061, 1091
	cause, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && (cause.Number == duplicateColumn || cause.Number == duplicateIndex || cause.Number == cannotDrop)
}

// Missing returns the statements that would bring the database to the given model. It runs none.
func (db *DB) Missing(ctx context.Context, model []*entschema.Table) (statements []string, err error) {
	record := func(entschema.Applier) entschema.Applier {
		return entschema.ApplyFunc(func(_ context.Context, _ dialect.ExecQuerier, plan *atlas.Plan) error {
			for _, change := range plan.Changes {
				statements = append(statements, change.Cmd)
			}
			return nil
		})
	}
	planner, err := entschema.NewMigrate(entsql.OpenDB(db.dialect, db.writers),
		entschema.WithDropColumn(true), entschema.WithDropIndex(true), entschema.WithApplyHook(record))
	if err != nil {
		return nil, err
	}
	// ent writes into the tables that it is given.
	if model, err = entschema.CopyTables(model); err != nil {
		return nil, err
	}
	err = planner.Create(ctx, model...)
	return statements, err
}
