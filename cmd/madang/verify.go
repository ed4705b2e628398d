package main

import (
	"context"
	"fmt"

	"madang/cmd/madang/site"
)

type verifyCommand struct{ site.Settings }

func (c *verifyCommand) Run(ctx context.Context) error {
	switch differences, dangling, err := verifySite(ctx, c.Settings, false); {
	case err != nil:
		return err
	case differences > 0 && dangling > 0:
		return fmt.Errorf("found %s, which madang rebuild repairs, and %s", countDifferences(differences), countDangling(dangling))
	case differences > 0:
		return fmt.Errorf("found %s, which madang rebuild repairs", countDifferences(differences))
	case dangling > 0:
		return fmt.Errorf("found %s", countDangling(dangling))
	}
	fmt.Println("No differences.")
	return nil
}
