package worker

import (
	"context"
	"log/slog"
	"sync"

	"madang/internal/panics"
)

// Pump is a loop that has a goroutine only while it has work. A goroutine that waits keeps the stack
// that its deepest call needed, which would be most of what an idle subscriber costs.
type Pump struct {
	drain func() (finished bool)
	end   func(panicked error)

	mu sync.Mutex
	// running stays true after the end, so that nothing starts it again.
	running, woken bool
}

// NewPump waits for the first Wake. drain does all the work that there is, and is never called twice at
// once. When it has reported that it is finished, or has panicked, end is called.
func NewPump(drain func() (finished bool), end func(panicked error)) *Pump {
	return &Pump{drain: drain, end: end}
}

// Wake has drain called, after the present call if there is one. It never blocks.
func (p *Pump) Wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running {
		p.woken = true
		return
	}
	p.running = true
	go p.run()
}

func (p *Pump) run() {
	for again := true; again; again = p.wasWoken() {
		finished, err := panics.CatchResult(func() (bool, error) { return p.drain(), nil })
		if finished || err != nil {
			_ = panics.Log(context.Background(), slog.Default(), "the end of a pump", func() { p.end(err) })
			return
		}
	}
}

// wasWoken stops the pump unless more work may have come while it ran.
func (p *Pump) wasWoken() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running, p.woken = p.woken, false
	return p.running
}
