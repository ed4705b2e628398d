package engine

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

// usualEventBytes is what each subscriber's buffer starts at.
const usualEventBytes = 256

// subscription reads one subgraph's event stream for one subscriber. It reads an event only when the
// last has been delivered, so events keep their order, and none is queued or dropped here.
type subscription struct {
	engine *Engine
	step   *step
	lines  *bufio.Scanner
	stop   context.CancelFunc
	ended  bool
}

func (e *Engine) subscribe(ctx context.Context, s *step) graphql.ResponseHandler {
	sub := &subscription{engine: e, step: s, stop: func() {}}
	return func(context.Context) *graphql.Response {
		if sub.ended {
			return nil
		}
		response, more := sub.next(ctx)
		if !more {
			sub.ended = true
			sub.stop()
		}
		if ctx.Err() != nil {
			// Whoever ended the subscription knows why, and what failed since is only a consequence.
			return nil
		}
		return response
	}
}

// next waits for an event and completes it with the fields of other subgraphs.
func (s *subscription) next(ctx context.Context) (response *graphql.Response, more bool) {
	result := s.engine.newResult(s.step)
	c := result.newCall(s.step.plan.stream)
	event, err := s.receive(ctx, c)
	switch {
	case errors.Is(err, errComplete):
		return nil, false
	case err != nil:
		c.answer = s.engine.outage(ctx, c, err)
	default:
		c.answer = s.engine.readAnswer(ctx, c, event)
	}
	result.absorb(c)
	if err := result.load(ctx); err != nil {
		return s.engine.Refuse(ctx, err), false
	}
	return s.engine.respond(result), err == nil
}

func (s *subscription) open(ctx context.Context, c *call) error {
	header, err := s.engine.config.Vouch(ctx)
	if err != nil {
		return err
	}
	ctx, s.stop = context.WithCancel(ctx)
	// The deadline is for the start of the stream, which may then be quiet for as long as it likes.
	defer time.AfterFunc(s.engine.config.FetchTimeout, s.stop).Stop()
	body, err := s.engine.post(ctx, header, c, "text/event-stream")
	if err != nil {
		return err
	}
	s.lines = bufio.NewScanner(body)
	s.lines.Buffer(make([]byte, usualEventBytes), s.engine.config.MaxResponseBytes)
	return nil
}

var errComplete = errors.New("the subgraph completed the subscription")

// receive returns the data of the next server-sent event, and opens the stream if it is the first.
func (s *subscription) receive(ctx context.Context, c *call) ([]byte, error) {
	if s.lines == nil {
		if err := s.open(ctx, c); err != nil {
			return nil, err
		}
	}
	var data []byte
	for s.lines.Scan() {
		line := s.lines.Bytes()
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case len(line) == 0 && data != nil:
			return data, nil
		case string(name) == "event" && string(bytes.TrimSpace(value)) == "complete":
			return nil, errComplete
		case string(name) == "data":
			if data = append(data, value...); len(data) > s.engine.config.MaxResponseBytes {
				return nil, bufio.ErrTooLong
			}
		}
	}
	return nil, cmp.Or(s.lines.Err(), io.ErrUnexpectedEOF)
}
