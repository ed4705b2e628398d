package main

import (
	"context"
	"fmt"
	"log/slog"

	"madang/cmd/madang/site"
)

type migrateCommand struct {
	Subgraphs []string `arg:"" optional:"" name:"name" help:"The subgraphs whose stores to migrate. Without any, all of them."`
	site.Settings
}

func (c *migrateCommand) Run(ctx context.Context) error {
	done := func(subgraph string) { fmt.Println(subgraph, "is up to date") }
	return site.Migrate(ctx, c.Settings, site.Environment{Log: slog.Default()}, done, c.Subgraphs...)
}
