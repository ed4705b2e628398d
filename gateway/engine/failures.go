package engine

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"madang/internal/clock"
	"madang/internal/fault"
)

const outageLogInterval = 10 * time.Second

// failureLog writes a line for each failure, except that an outage gets one now and then: it fails
// every request alike, and a line for each would bury the rest of the log.
type failureLog struct {
	logger *slog.Logger
	now    clock.Clock

	mu sync.Mutex
	// outages is keyed by the client's message, of which there is one for each service.
	outages map[string]outage
}

type outage struct {
	logged   time.Time
	unlogged int
}

func newFailureLog(logger *slog.Logger, now clock.Clock) *failureLog {
	return &failureLog{logger: logger, now: now, outages: map[string]outage{}}
}

func (l *failureLog) log(ctx context.Context, known *fault.Error, err error) {
	if known.Code != fault.Unavailable {
		l.logger.ErrorContext(ctx, "an operation failed", "code", known.Code, "error", err)
	} else if unlogged, due := l.count(known.Message); due {
		l.logger.ErrorContext(ctx, "an operation failed", "code", known.Code, "error", err, "unlogged", unlogged)
	}
}

func (l *failureLog) count(message string) (unlogged int, due bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	last, now := l.outages[message], l.now()
	if now.Sub(last.logged).Abs() < outageLogInterval {
		last.unlogged++
		l.outages[message] = last
		return 0, false
	}
	l.outages[message] = outage{logged: now}
	return last.unlogged, true
}
