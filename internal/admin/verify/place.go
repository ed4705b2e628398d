package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"

	"madang/internal/admin/identity"
)

// Subgraph is one subgraph's checks, and the store in which they keep their places.
type Subgraph struct {
	Name   string
	Checks []Runner
	Stamps identity.Stamps
	Log    *slog.Logger
}

// doubtStamp holds a new text each time that the subgraph's derived data is put in doubt.
func (s *Subgraph) doubtStamp() string { return "doubt_" + s.Name }

// place is how far a check's latest walk has got.
type place struct {
	// Doubt is the subgraph's doubt when the walk began, which is the one that it answers.
	Doubt string `json:"doubt,omitempty"`
	// After is the walk's position, and empty once it has ended.
	After    string `json:"after,omitempty"`
	Compared int    `json:"compared,omitempty"`
	Repaired int    `json:"repaired,omitempty"`
	// Filled means that some walk has reached the end.
	Filled bool `json:"filled,omitempty"`
	// Store is the check's StoreID when the walk began.
	Store string `json:"store,omitempty"`
}

// task is one check of one subgraph.
type task struct {
	*Subgraph
	Runner
}

// standing is a task's place, with what is needed to judge it and to replace it.
type standing struct {
	place
	text, latestDoubt string
	// unfilled means that the task is a backfill which has never ended.
	unfilled bool
}

func (s standing) isDue() bool { return s.unfilled || s.After != "" || s.Doubt != s.latestDoubt }

// earlyKeys is a few seconds of a backfill. The services of an upgraded site start one after another, and each
// raises a doubt. Starting over for those costs less than a second walk of the whole site.
const earlyKeys = 100 * PageSize

// resume is the place to go on from. A newer doubt starts a walk over, since it is about the keys that were
// passed too. A backfill that is well under way first goes on to its end, as readers are waiting for it.
func (s standing) resume() place {
	if s.After != "" && (s.Doubt == s.latestDoubt || s.unfilled && s.Compared >= earlyKeys) {
		return s.place
	}
	return place{Doubt: s.latestDoubt, Filled: s.Filled, Store: s.Store}
}

// errOvertaken means that another copy of the subgraph has done the same page first.
var errOvertaken = errors.New("another process is repairing it")

// placeStamp hashes the check's name, because the broker allows no space in a stamp's.
func (t task) placeStamp() string {
	return fmt.Sprintf("place_%s_%x", t.Name, crc32.ChecksumIEEE([]byte(t.about().what)))
}

func (t task) read(ctx context.Context, doubt string) (s standing, err error) {
	if s.latestDoubt = doubt; doubt == "" && !t.about().backfill {
		return s, nil // Nothing has ever asked for it.
	}
	if s.text, err = t.Stamps.Stamp(ctx, t.placeStamp()); s.text != "" {
		err = json.Unmarshal([]byte(s.text), &s.place)
	}
	if storeID := t.about().storeID; storeID != nil {
		if store := storeID(ctx); store != "" && store != s.Store {
			s.place = place{Store: store}
		}
	}
	s.unfilled = t.about().backfill && !s.Filled
	return s, err
}

func (t task) readAfresh(ctx context.Context) (standing, error) {
	doubt, err := t.Stamps.Stamp(ctx, t.doubtStamp())
	if err != nil {
		return standing{}, err
	}
	return t.read(ctx, doubt)
}

// advance repairs the next page, and saves the place after it.
func (t task) advance(ctx context.Context, from standing) (place, error) {
	next := from.resume()
	if err := t.repairPage(ctx, &next); err != nil {
		return next, fmt.Errorf("%s: %w", t.about().what, err)
	}
	next.Filled = next.Filled || next.After == ""
	return next, t.save(ctx, from, next)
}

func (t task) save(ctx context.Context, old standing, next place) error {
	text, err := json.Marshal(next)
	if err != nil || string(text) == old.text {
		return err
	}
	if saved, err := t.Stamps.SwapStamp(ctx, t.placeStamp(), old.text, string(text)); saved || err != nil {
		return err
	}
	return errOvertaken
}

// repairPage does not wait to see whether a difference was only a change in flight. Repairing one does no harm.
func (c Check[K]) repairPage(ctx context.Context, at *place) (err error) {
	at.After, err = c.Walk.visitPage(ctx, at.After, func(keys []K) error {
		return retryOutages(ctx, func(ctx context.Context) error {
			repaired, err := c.repairKeys(ctx, keys)
			if err == nil {
				at.Compared, at.Repaired = at.Compared+len(keys), at.Repaired+repaired
			}
			return err
		})
	})
	return err
}

func (c Check[K]) repairKeys(ctx context.Context, keys []K) (repaired int, err error) {
	if c.mend != nil {
		return c.mend(ctx, keys)
	}
	suspects, err := c.Compare(ctx, keys)
	if len(suspects) == 0 || err != nil {
		return 0, err
	}
	return len(suspects), c.Repair(ctx, keysOf(suspects))
}
