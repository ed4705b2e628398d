package sqldb

import (
	"fmt"
	"slices"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
)

// Inserted is the SQL for a column of the row that an upsert could not insert.
func Inserted(update *entsql.UpdateSet, column string) string {
	if update.Dialect() == dialect.MySQL {
		return "VALUES(`" + column + "`)"
	}
	return "excluded.`" + column + "`"
}

// ReplaceIfNext lets an inserted row replace the one with its key, if its revision is the next after
// that one's. Otherwise the stored row stays.
func ReplaceIfNext(key, revision string) []entsql.ConflictOption {
	return []entsql.ConflictOption{entsql.ConflictColumns(key), entsql.ResolveWith(func(update *entsql.UpdateSet) {
		others := slices.DeleteFunc(slices.Clone(update.Columns()), func(column string) bool { return column == key || column == revision })
		// In MySQL an assignment sees those before it, so the revision comes last.
		for _, column := range append(others, revision) {
			update.Set(column, entsql.Expr(fmt.Sprintf("CASE WHEN `%s` + 1 = %s THEN %s ELSE `%s` END",
				revision, Inserted(update, revision), Inserted(update, column), column)))
		}
	})}
}

// AddOnConflict has an upsert add these columns of its rows to those of the rows that are there.
func AddOnConflict(key string, columns ...string) []entsql.ConflictOption {
	return []entsql.ConflictOption{entsql.ConflictColumns(key), entsql.ResolveWith(func(update *entsql.UpdateSet) {
		for _, column := range columns {
			update.Set(column, entsql.Expr("`"+column+"` + "+Inserted(update, column)))
		}
	})}
}
