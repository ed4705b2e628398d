package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"golang.org/x/term"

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

// verifySite prints a line for each difference, and returns how many there were.
func verifySite(ctx context.Context, settings site.Settings, repair bool) (differences int, err error) {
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
			differences++
			status.clear()
			fmt.Println(note.Difference)
		})
	})
	return differences, err
}

func countDifferences(n int) string {
	if n == 1 {
		return "1 difference"
	}
	return fmt.Sprintf("%d differences", n)
}

// statusLine is the last line of a terminal, which each status overwrites.
type statusLine struct {
	enabled bool
	shown   time.Time
}

const (
	eraseLine      = "\r\x1b[K"
	statusInterval = 200 * time.Millisecond
)

func newStatusLine() *statusLine {
	return &statusLine{enabled: term.IsTerminal(int(os.Stderr.Fd()))}
}

func (l *statusLine) show(status string) {
	if l.enabled && time.Since(l.shown) > statusInterval {
		l.shown = time.Now()
		fmt.Fprint(os.Stderr, eraseLine, status)
	}
}

func (l *statusLine) clear() {
	if !l.shown.IsZero() {
		l.shown = time.Time{}
		fmt.Fprint(os.Stderr, eraseLine)
	}
}
