package sqldb

import (
	"context"
	"fmt"
	"strings"

	"entgo.io/ent/dialect"
	entschema "entgo.io/ent/dialect/sql/schema"

	"madang/internal/batch"
)

// DropIndexes prepares a table for a bulk load. The unique ones stay, as they are what finds a duplicate. On
// Vitess all stay, as its own limit on a statement would cut off the building.
func (db *DB) DropIndexes(ctx context.Context, table *entschema.Table) error {
	for _, index := range table.Indexes {
		if index.Unique || !db.isWhole {
			continue
		}
		statement := "DROP INDEX `" + index.Name + "`"
		if db.dialect == dialect.MySQL {
			statement += " ON `" + table.Name + "`"
		}
		if err := db.define(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// CreateIndexes undoes DropIndexes, also if that or an earlier call was cut short.
func (db *DB) CreateIndexes(ctx context.Context, tables ...*entschema.Table) error {
	for _, table := range tables {
		for _, index := range table.Indexes {
			if index.Unique || !db.isWhole {
				continue
			}
			create := "CREATE INDEX IF NOT EXISTS"
			if db.dialect == dialect.MySQL {
				create = "CREATE INDEX"
			}
			columns := strings.Join(batch.Map(index.Columns, func(column *entschema.Column) string { return column.Name }), "`, `")
			if err := db.define(ctx, fmt.Sprintf("%s `%s` ON `%s` (`%s`)", create, index.Name, table.Name, columns)); err != nil && !isAlreadyAdded(err) {
				return err
			}
		}
		// MySQL would go on planning for an empty table for a while, and read a whole thread for its newest comment.
		if db.dialect == dialect.MySQL {
			if err := db.define(ctx, "ANALYZE TABLE `"+table.Name+"`"); err != nil {
				return err
			}
		}
	}
	return nil
}

// define runs a statement that may take minutes, and so is not one to report as slow.
func (db *DB) define(ctx context.Context, statement string) error {
	_, err := db.definers.ExecContext(ctx, statement)
	return err
}
