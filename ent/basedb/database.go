// Package basedb is the ent client for the tables that the mechanisms keep in each subgraph's
// database. It has no migrations of its own: each database takes the tables that it needs.
package basedb

import (
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql/schema"

	"madang/ent/basedb/migrate"
)

//go:generate go tool -modfile=../../tools/go.mod ent generate ./schema

var (
	// Tables are in every database.
	Tables = []*schema.Table{migrate.InstancesTable, migrate.OutboxTable}
	// ReceiptTables are in those that take idempotency keys.
	ReceiptTables = []*schema.Table{migrate.ReceiptsTable}
)

// Connect makes a client that works through driver.
func Connect(driver dialect.Driver) *Client { return NewClient(Driver(driver)) }
