package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/budget"
	"madang/internal/jsontree"
)

// usualEventBytes is the buffer that a subscriber has while it reads. A longer event is gathered in
// the message's account.
const usualEventBytes = 2 << 10

var lineReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, usualEventBytes) }}

// Idle stands in for the response of a subscription that has none yet. See WithWake.
var Idle = &graphql.Response{}

type wakeKey struct{}

// WithWake lets a subscription answer Idle where it would wait. It then calls wake, which must not block,
// when it is worth asking again. One that reads from another process waits all the same.
func WithWake(ctx context.Context, wake func()) context.Context {
	return context.WithValue(ctx, wakeKey{}, wake)
}

// notifier is a body that says when it can be read without waiting.
type notifier interface {
	Notify(wake func())
	Idle() bool
}

// subscription reads one subgraph's event stream for one subscriber. It reads an event only when the
// last has been delivered, so events keep their order, and none is queued or dropped here.
type subscription struct {
	engine *Engine
	step   *step
	body   io.Reader
	// notifier is the body, if it wakes the subscriber.
	notifier notifier
	// lines is nil while the subscription is idle.
	lines *bufio.Reader
	stop  context.CancelFunc
	ended bool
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
	if s.rest() {
		return Idle, true
	}
	result := s.engine.newResult(s.step)
	c := result.newCall(s.step.plan.stream)
	var (
		event string
		err   error
	)
	if s.body == nil {
		err = s.open(ctx, c)
	}
	ctx, release := s.engine.config.Messages.Open(ctx)
	defer release()
	if err == nil {
		event, err = s.receive(ctx)
	}
	switch {
	case errors.Is(err, errIdle):
		return Idle, true
	case errors.Is(err, errComplete):
		return nil, false
	case err != nil:
		c.answer = s.engine.outage(ctx, c, err)
	default:
		c.answer = s.engine.readAnswer(ctx, c, new(jsontree.Arena), event)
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
	response, err := s.engine.post(ctx, header, c, acceptEvents) //nolint:bodyclose // The end of ctx closes it.
	if err != nil {
		return err
	}
	closeWith(ctx, response)
	s.body = response.Body
	wake, canRest := ctx.Value(wakeKey{}).(func())
	if body, notifies := response.Body.(notifier); canRest && notifies {
		s.notifier = body
		body.Notify(wake)
	}
	return nil
}

// rest reports that there is nothing to read, and gives the buffer back if so.
func (s *subscription) rest() bool {
	if s.notifier == nil || !s.notifier.Idle() || s.lines != nil && s.lines.Buffered() > 0 {
		return false
	}
	if s.lines != nil {
		s.lines.Reset(nil)
		lineReaders.Put(s.lines)
		s.lines = nil
	}
	return true
}

var (
	errComplete = errors.New("the subgraph completed the subscription")
	errIdle     = errors.New("the subgraph has sent no event yet")
)

// receive returns the data of the next server-sent event.
func (s *subscription) receive(ctx context.Context) (string, error) {
	var data []byte
	// A line that is longer than the buffer comes in parts.
	for inLine, inData := false, false; ; {
		if data == nil && !inLine && s.rest() {
			return "", errIdle
		}
		part, err := s.readLine()
		switch {
		case errors.Is(err, io.EOF):
			return "", io.ErrUnexpectedEOF
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return "", err
		}
		if !inLine {
			name, value, _ := bytes.Cut(part, []byte(":"))
			switch {
			case len(bytes.TrimSpace(part)) == 0 && data != nil:
				return budget.CopyText(ctx, data)
			case string(name) == "event" && string(bytes.TrimSpace(value)) == "complete":
				return "", errComplete
			}
			part, inData = value, string(name) == "data"
		}
		inLine = err != nil
		if inData {
			if data, err = budget.Grow(ctx, data, len(part)); err != nil {
				return "", err
			}
			data = append(data, part...)
		}
	}
}

func (s *subscription) readLine() ([]byte, error) {
	if s.lines == nil {
		s.lines = lineReaders.Get().(*bufio.Reader)
		s.lines.Reset(s.body)
	}
	return s.lines.ReadSlice('\n')
}
