package main

import (
	"context"
	"fmt"
	"os"

	"madang/cmd/madang/site"
)

type importCommand struct {
	File string `arg:"" help:"The archive to read, or - for standard input."`
	site.Settings
}

func (c *importCommand) Run(ctx context.Context) (err error) {
	from := os.Stdin
	if c.File != standardStream {
		if from, err = os.Open(c.File); err != nil {
			return err
		}
		defer from.Close()
	}
	status := newStatusLine()
	counts, err := site.Import(ctx, c.Settings, operatorEnvironment(), from, status.show)
	status.clear()
	if err != nil {
		return err
	}
	fmt.Printf("Imported %d records.\n", counts.Total())
	return nil
}
