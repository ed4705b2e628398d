package load

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// maxInFlight bounds a load at a fixed rate. Later arrivals wait, which their latency includes.
const maxInFlight = 128

// Work is one operation. Its calls are numbered from zero.
type Work func(ctx context.Context, number int) error

// Run is how much work was done, and how long it took.
type Run struct {
	Done int
	Took time.Duration
}

// PerSecond is the run's rate.
func (r Run) PerSecond() float64 { return float64(r.Done) / r.Took.Seconds() }

// For keeps the workers busy for a while. Like the others here, it stops at the first error.
func For(ctx context.Context, workers int, spell time.Duration, work Work) (Run, error) {
	end := time.Now().Add(spell)
	return saturate(ctx, workers, func(int) bool { return time.Now().Before(end) }, work)
}

// Times keeps the workers busy until the work was done so many times.
func Times(ctx context.Context, workers, times int, work Work) (Run, error) {
	return saturate(ctx, workers, func(number int) bool { return number < times }, work)
}

func saturate(ctx context.Context, workers int, wanted func(number int) bool, work Work) (Run, error) {
	var taken, done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	for range workers {
		group.Go(func() error {
			for ctx.Err() == nil {
				number := int(taken.Add(1) - 1)
				if !wanted(number) {
					return nil
				}
				if err := work(ctx, number); err != nil {
					return err
				}
				done.Add(1)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return Run{Done: int(done.Load()), Took: time.Since(began)}, err
}

// AtRate starts work on a schedule, however the earlier work is going. Each latency, in milliseconds,
// runs from the scheduled time, so a stall counts against all that it delays.
func AtRate(ctx context.Context, perSecond int, spell time.Duration, work Work) (Run, []float64, error) {
	latencies := make([]float64, max(1, int(spell.Seconds()*float64(perSecond))))
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(maxInFlight)
	began := time.Now()
	for number := 0; number < len(latencies) && working.Err() == nil; number++ {
		due := began.Add(time.Duration(number) * time.Second / time.Duration(perSecond))
		time.Sleep(time.Until(due))
		group.Go(func() error {
			err := work(working, number)
			latencies[number] = MillisecondsSince(due)
			return err
		})
	}
	err := cmp.Or(group.Wait(), ctx.Err())
	return Run{Done: len(latencies), Took: max(spell, time.Since(began))}, latencies, err
}

// Latency is how long one request takes, in milliseconds.
func (c *Client) Latency(ctx context.Context, r Request) (float64, error) {
	began := time.Now()
	err := c.Do(ctx, r)
	return MillisecondsSince(began), err
}

// MillisecondsSince keeps the fraction.
func MillisecondsSince(t time.Time) float64 { return time.Since(t).Seconds() * 1000 }

// Percentile is the least of the samples that so many in a hundred are at or below.
func Percentile(samples []float64, percent int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)*percent+99)/100-1]
}

// Median is the 50th percentile.
func Median(samples []float64) float64 { return Percentile(samples, 50) }
