package main

import (
	"context"
	"fmt"

	"madang/cmd/madang/site"
)

type rebuildCommand struct {
	site.Settings
	Status bool `env:"-" help:"Only list the backfills and repairs that the site has yet to finish by itself."`
}

func (c *rebuildCommand) Run(ctx context.Context) error {
	if c.Status {
		return control(ctx, c.Settings, func(controls site.Controls) error { return printRepairs(ctx, controls) })
	}
	differences, dangling, err := verifySite(ctx, c.Settings, true)
	if err != nil {
		return err
	}
	fmt.Printf("Repaired %s.\n", countDifferences(differences))
	if dangling > 0 {
		fmt.Printf("Left %s.\n", countDangling(dangling))
	}
	return nil
}

func printRepairs(ctx context.Context, controls site.Controls) error {
	left, err := controls.Repairs(ctx)
	if err != nil {
		return err
	}
	for _, check := range left {
		kind := "repair"
		if check.Backfill {
			kind = "backfill"
		}
		fmt.Printf("%s\t%s\t%s\t%d done\n", check.Subgraph, kind, check.Check, check.Compared)
	}
	fmt.Printf("Unfinished: %d\n", len(left))
	return nil
}
