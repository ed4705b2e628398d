// Package shardkey names the shards of rows that a query finds by their IDs.
package shardkey

import (
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"madang/internal/batch"
	"madang/internal/ids"
)

// In is the condition by which Vitess routes such a query. SQLite would pick an index that starts with the column,
// and look up every pairing of a key and an ID. A plus sign keeps it to the primary key.
func In(column string, keys []ids.ID) func(*sql.Selector) {
	values := batch.Map(batch.Distinct(keys), func(key ids.ID) any { return key })
	return func(s *sql.Selector) {
		if s.Dialect() != dialect.SQLite || len(values) == 0 {
			s.Where(sql.In(s.C(column), values...))
			return
		}
		s.Where(sql.P(func(b *sql.Builder) {
			b.WriteString("+" + s.C(column) + " IN (").Args(values...).WriteString(")")
		}))
	}
}
