package verify

import (
	"context"
	"fmt"
	"sync"

	"madang/internal/admin/identity"
)

// FinishImport makes the derived data that archives do not hold. Nothing else may be writing. Within a stage
// the subgraphs work side by side, each on its own database.
func (r *Repairer) FinishImport(ctx context.Context, note func(Note)) error {
	ctx = sharingPages(ctx)
	var noting sync.Mutex
	noteAlone := func(n Note) {
		noting.Lock()
		defer noting.Unlock()
		note(n)
	}
	for stage := Owned; stage <= Cached; stage++ {
		err := Each(ctx, r.subgraphs, func(ctx context.Context, s *Subgraph) error { return s.fillStage(ctx, stage, noteAlone) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Subgraph) fillStage(ctx context.Context, stage Stage, note func(Note)) error {
	for _, first := range []bool{true, false} {
		for _, check := range s.Checks {
			if about := check.about(); about.stage != stage || about.fillsFirst != first {
				continue
			}
			if check.about().storeID != nil {
				// The place may be that of a start before the import, when there was nothing to fill.
				if err := identity.Set(ctx, s.Stamps, task{s, check}.placeStamp(), "{}"); err != nil {
					return err
				}
				continue
			}
			if err := check.fill(ctx, note); err != nil {
				return fmt.Errorf("%s: %w", check.about().what, err)
			}
			if err := (task{s, check}).markFilled(ctx); err != nil {
				return err
			}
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
	walk := c.FillWalk
	if walk == nil {
		walk = c.Walk
	}
	return walk.VisitAll(ctx, func(keys []K) error {
		err := retryOutages(ctx, func(ctx context.Context) error { return fill(ctx, keys) })
		done += len(keys)
		note(Note{Check: c.What, Compared: done})
		return err
	})
}
