package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/budget"
)

// usualEventBytes is the buffer that each subscriber keeps. A longer event is gathered in the
// message's account.
const usualEventBytes = 2 << 10

// subscription reads one subgraph's event stream for one subscriber. It reads an event only when the
// last has been delivered, so events keep their order, and none is queued or dropped here.
type subscription struct {
	engine *Engine
	step   *step
	lines  *bufio.Reader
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
	var (
		event []byte
		err   error
	)
	if s.lines == nil {
		err = s.open(ctx, c)
	}
	ctx, release := s.engine.config.Messages.Open(ctx)
	defer release()
	if err == nil {
		event, err = s.receive(ctx)
	}
	switch {
	case errors.Is(err, errComplete):
		return nil, false
	case err != nil:
		c.answer = s.engine.outage(ctx, c, err)
	default:
		c.answer = s.engine.readAnswer(ctx, c, event)
	}
	result.absorb(c)
	if len(s.step.plan.waves) > 0 && err == nil {
		err = budget.SpendTurn(ctx) // All subscribers to one thing would otherwise fetch at the same moment.
	}
	if err := result.load(ctx); err != nil {
		return s.engine.Refuse(ctx, err), false
	}
	response = s.engine.respond(ctx, result)
	if s.engine.config.Bill != nil {
		if err := s.engine.config.Bill(ctx); err != nil {
			return s.engine.Refuse(ctx, err), false
		}
	}
	return response, err == nil
}

func (s *subscription) open(ctx context.Context, c *call) error {
	header, err := s.engine.config.Vouch(ctx)
	if err != nil {
		return err
	}
	ctx, s.stop = context.WithCancel(ctx)
	// The deadline is for the start of the stream, which may then be quiet for as long as it likes.
	defer time.AfterFunc(s.engine.config.FetchTimeout, s.stop).Stop()
	response, _, err := s.engine.post(ctx, header, c, "text/event-stream") //nolint:bodyclose // The end of ctx closes it.
	if err != nil {
		return err
	}
	s.lines = bufio.NewReaderSize(response.Body, usualEventBytes)
	return nil
}

var errComplete = errors.New("the subgraph completed the subscription")

// receive returns the data of the next server-sent event.
func (s *subscription) receive(ctx context.Context) (data []byte, _ error) {
	// A line that is longer than the buffer comes in parts.
	for inLine, inData := false, false; ; {
		part, err := s.lines.ReadSlice('\n')
		switch {
		case errors.Is(err, io.EOF):
			return nil, io.ErrUnexpectedEOF
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
		if !inLine {
			name, value, _ := bytes.Cut(part, []byte(":"))
			switch {
			case len(bytes.TrimSpace(part)) == 0 && data != nil:
				return data, nil
			case string(name) == "event" && string(bytes.TrimSpace(value)) == "complete":
				return nil, errComplete
			}
			part, inData = value, string(name) == "data"
		}
		inLine = err != nil
		if inData {
			if data, err = budget.Grow(ctx, data, len(part)); err != nil {
				return nil, err
			}
			data = append(data, part...)
		}
	}
}
