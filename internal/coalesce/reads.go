package coalesce

import (
	"context"
	"time"
)

// lineLength is how long callers go on joining one line.
const lineLength = 50 * time.Millisecond

// Reads lets concurrent reads of one store share a round trip, which costs more than most reads. Each
// still starts after its call began, so it sees every write that had returned by then.
//
// One Queue for all would let a round trip that hangs stop every reader, and would show the store's circuit
// breaker only one timeout at a time. So a new line starts every moment.
type Reads[Request, Result any] struct {
	lines *Queue[int64, Request, Result]
}

// NewReads takes the read, which gives a result for each request, or fails them all.
func NewReads[Request, Result any](read func(context.Context, []Request) ([]Result, error)) Reads[Request, Result] {
	return Reads[Request, Result]{New(func(ctx context.Context, _ int64, requests []Request) ([]Result, error) {
		return read(ctx, requests)
	})}
}

// Do returns the request's result. If ctx ends first, the read may still be under way.
func (r Reads[Request, Result]) Do(ctx context.Context, request Request) (Result, error) {
	return r.lines.Do(ctx, time.Now().UnixNano()/int64(lineLength), request)
}
