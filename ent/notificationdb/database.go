// Package notificationdb is the notification subgraph's database: its ent client and its migrations.
package notificationdb

import (
	"embed"
	"slices"

	"entgo.io/ent/dialect"

	"madang/ent/basedb"
	"madang/ent/notificationdb/migrate"
	"madang/internal/store/sqldb"
)

//go:generate go tool -modfile=../../tools/go.mod ent generate --feature sql/upsert ./schema

//go:embed migrations
var migrations embed.FS

// Definition is what sqldb needs to open the database.
var Definition = &sqldb.Schema{Migrations: migrations, Tables: slices.Concat(migrate.Tables, basedb.Tables)}

// Connect makes a client that works through driver.
func Connect(driver dialect.Driver) *Client { return NewClient(Driver(driver)) }
