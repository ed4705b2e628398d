package verify

import (
	"context"
	"fmt"
	"slices"
)

// FinishImport makes the derived data that archives do not hold. Nothing else may be writing.
func (r *Repairer) FinishImport(ctx context.Context, note func(Note)) error {
	var first, rest []task
	for _, t := range r.tasks {
		if t.about().fillsFirst {
			first = append(first, t)
		} else {
			rest = append(rest, t)
		}
	}
	for _, t := range slices.Concat(first, rest) {
		if err := t.fill(ctx, note); err != nil {
			return fmt.Errorf("%s: %w", t.about().what, err)
		}
		if err := t.markFilled(ctx); err != nil {
			return err
		}
	}
	return nil
}

// markFilled spares the site a backfill of what the import has made.
func (t task) markFilled(ctx context.Context) error {
	now, err := t.readAfresh(ctx)
	if err != nil || !now.unfilled {
		return err
	}
	return t.save(ctx, now, place{Doubt: now.latestDoubt, Filled: true})
}

func (c Check[K]) fill(ctx context.Context, note func(Note)) error {
	if c.Fill == nil && !c.FinishesImport && !c.Backfill {
		return nil
	}
	fill, done := c.Fill, 0
	if fill == nil {
		fill = func(ctx context.Context, keys []K) error {
			_, err := c.repairKeys(ctx, keys)
			return err
		}
	}
	return c.Walk.visitAll(ctx, func(keys []K) error {
		err := retryOutages(ctx, func(ctx context.Context) error { return fill(ctx, keys) })
		done += len(keys)
		note(Note{Check: c.What, Compared: done})
		return err
	})
}
