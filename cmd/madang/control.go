package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"madang/cmd/madang/site"
	"madang/internal/admin/verify"
)

// operatorEnvironment is for the commands that work on a site and do not serve it.
func operatorEnvironment() site.Environment {
	return site.Environment{
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
		// The site's first start may have been cut short before it made its admin.
		RevealPassword: revealPassword,
	}
}

// control does work on a site that exists, whether it is running or not.
func control(ctx context.Context, settings site.Settings, work func(site.Controls) error) error {
	controls, err := site.Reach(ctx, settings, operatorEnvironment())
	if err != nil {
		return err
	}
	return errors.Join(work(controls), controls.Close())
}

// verifySite prints a line for each difference, and returns how many there were. References that lead nowhere are counted apart.
func verifySite(ctx context.Context, settings site.Settings, repair bool) (differences, dangling int, err error) {
	status := newStatusLine()
	defer status.clear()
	err = control(ctx, settings, func(controls site.Controls) error {
		return controls.Verify(ctx, repair, func(note verify.Note) {
			if note.Unfilled {
				status.clear()
				fmt.Printf("%s: not compared, as its backfill has not finished (%d done)\n", note.Check, note.Compared)
				return
			}
			if note.Difference == nil {
				status.show(fmt.Sprintf("Compared %d: %s", note.Compared, note.Check))
				return
			}
			if note.Difference.Lasting {
				dangling++
			} else {
				differences++
			}
			status.clear()
			fmt.Println(note.Difference)
		})
	})
	return differences, dangling, err
}

func countDifferences(n int) string {
	if n == 1 {
		return "1 difference"
	}
	return fmt.Sprintf("%d differences", n)
}

func countDangling(n int) string {
	if n == 1 {
		return "1 reference that leads nowhere"
	}
	return fmt.Sprintf("%d references that lead nowhere", n)
}
