package worker

import (
	"context"
	"math"
	"time"
)

// Repeat calls do after each interval, until ctx ends. In between it holds no goroutine, which matters
// where there is one for each subscriber.
func Repeat(ctx context.Context, interval time.Duration, do func()) {
	var timer *time.Timer
	timer = time.AfterFunc(math.MaxInt64, func() { // It must not fire before it is assigned.
		if ctx.Err() == nil {
			do()
			timer.Reset(interval)
		}
	})
	timer.Reset(interval)
	context.AfterFunc(ctx, func() { timer.Stop() })
}
