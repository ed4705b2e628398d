package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sethvargo/go-retry"

	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/worker"
)

const (
	// maxSuspects is how many are collected before they are checked again, so that many pages share one wait.
	maxSuspects = 4 * PageSize
	// The pauses between rechecks add up to about 15 seconds, which is longer than the broker takes to
	// deliver an event again.
	maxRechecks = 13
	firstPause  = 25 * time.Millisecond
	maxPause    = 2 * time.Second
	// outageRetries keeps one slow answer from ending a run of hours.
	outageRetries = 3
)

// Note is one report from a run: a check's progress, or a difference that it found.
type Note struct {
	Check      string      `json:"check"`
	Compared   int         `json:"compared,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	// Unfilled means that the check was left out, as its backfill has only got as far as Compared.
	Unfilled bool `json:"unfilled,omitempty"`
}

// Options says how to run checks.
type Options struct {
	// Repair repairs each difference before it is reported.
	Repair bool
	// Settled reports whether every event has been handled.
	Settled func(context.Context) bool
	Note    func(Note)
}

// Verify takes all the checks one at a time, stage by stage.
func (r *Repairer) Verify(ctx context.Context, options Options) error {
	for _, t := range r.tasks {
		filled, err := t.awaitBackfill(ctx, options)
		if filled && err == nil {
			err = t.run(ctx, options)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Report runs checks that have no repair, and so are no subgraph's own.
func Report(ctx context.Context, checks []Runner, options Options) error {
	options.Repair = false
	for _, check := range checks {
		if err := check.run(ctx, options); err != nil {
			return err
		}
	}
	return nil
}

// awaitBackfill keeps every row that a backfill has yet to make from being listed as a difference. A run that
// repairs finishes the backfill, and any other only notes that it is unfinished.
func (t task) awaitBackfill(ctx context.Context, o Options) (filled bool, err error) {
	for t.about().backfill {
		now, err := t.readAfresh(ctx)
		if !now.unfilled || err != nil {
			return true, err
		}
		o.Note(Note{Check: t.about().what, Compared: now.resume().Compared, Unfilled: !o.Repair})
		if !o.Repair {
			return false, nil
		}
		if _, err := t.advance(ctx, now); err != nil && !errors.Is(err, errOvertaken) {
			return false, err
		}
	}
	return true, nil
}

func (c Check[K]) run(ctx context.Context, o Options) error {
	var suspects []Suspect[K]
	compared := 0
	err := c.Walk.VisitAll(ctx, func(keys []K) error {
		found, err := c.compare(ctx, keys)
		if err != nil {
			return err
		}
		compared += len(keys)
		o.Note(Note{Check: c.What, Compared: compared})
		suspects = append(suspects, found...)
		if len(suspects) < maxSuspects {
			return nil
		}
		// When this much differs, a repairing run skips the recheck. A needless repair
		// costs less than the wait.
		err = c.resolve(ctx, o, suspects, !o.Repair)
		suspects = nil
		return err
	})
	if err == nil {
		err = c.resolve(ctx, o, suspects, true)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.What, err)
	}
	return nil
}

// resolve reports the suspects, and repairs them if the options say so. With recheck, it first drops those
// that were only writes in flight.
func (c Check[K]) resolve(ctx context.Context, o Options, suspects []Suspect[K], recheck bool) (err error) {
	if recheck {
		if suspects, err = c.confirm(ctx, o, suspects); err != nil {
			return err
		}
	}
	for page := range slices.Chunk(suspects, PageSize) {
		if o.Repair {
			if err := retryOutages(ctx, func(ctx context.Context) error { return c.Repair(ctx, keysOf(page)) }); err != nil {
				return err
			}
		}
		for _, suspect := range page {
			suspect.What = c.What
			o.Note(Note{Check: c.What, Difference: &suspect.Difference})
		}
	}
	return nil
}

// confirm rechecks suspects, and drops those that come right or change at all, since events are still
// reaching them. It returns the rest once every event has been handled, or after maxRechecks.
func (c Check[K]) confirm(ctx context.Context, o Options, suspects []Suspect[K]) (confirmed []Suspect[K], err error) {
	var unconfirmed []Suspect[K]
	for _, suspect := range suspects {
		if suspect.Certain {
			confirmed = append(confirmed, suspect)
		} else {
			unconfirmed = append(unconfirmed, suspect)
		}
	}
	for attempt, settled := 0, false; len(unconfirmed) > 0 && !settled && attempt < maxRechecks; attempt++ {
		if !worker.Sleep(ctx, min(firstPause<<attempt, maxPause)) {
			return nil, ctx.Err()
		}
		settled = o.Settled(ctx)
		if unconfirmed, err = c.unchanged(ctx, unconfirmed); err != nil {
			return nil, err
		}
	}
	return append(confirmed, unconfirmed...), nil
}

func (c Check[K]) unchanged(ctx context.Context, suspects []Suspect[K]) (still []Suspect[K], err error) {
	for page := range slices.Chunk(suspects, PageSize) {
		again, err := c.compare(ctx, keysOf(page))
		if err != nil {
			return nil, err
		}
		before := make(map[K]string, len(page))
		for _, suspect := range page {
			before[suspect.Key] = suspect.Found
		}
		still = append(still, slices.DeleteFunc(again, func(now Suspect[K]) bool { return now.Found != before[now.Key] })...)
	}
	return still, nil
}

func (c Check[K]) compare(ctx context.Context, keys []K) (suspects []Suspect[K], err error) {
	err = retryOutages(ctx, func(ctx context.Context) (err error) {
		suspects, err = c.Compare(ctx, keys)
		return err
	})
	return suspects, err
}

func retryOutages(ctx context.Context, work func(context.Context) error) error {
	return retry.Do(ctx, retry.WithMaxRetries(outageRetries, retry.NewExponential(250*time.Millisecond)), func(ctx context.Context) error {
		err := work(ctx)
		if fault.Is(err, fault.Unavailable) {
			return retry.RetryableError(err)
		}
		return err
	})
}

func keysOf[K comparable](suspects []Suspect[K]) []K {
	return batch.Map(suspects, func(s Suspect[K]) K { return s.Key })
}
