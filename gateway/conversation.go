package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"madang/gateway/browser"
	"madang/gateway/engine"
	"madang/internal/fault"
	"madang/internal/panics"
	"madang/internal/worker"
)

// maxIDBytes keeps what an open operation holds small. Clients send a counter or a UUID.
const maxIDBytes = 200

// conversation speaks graphql-transport-ws on one socket. gqlgen's transport would run any number of
// operations, lose track of one whose ID is used again, and send errors that have no code.
type conversation struct {
	*socket
	executor *executor
	workers  sync.WaitGroup
	// slots also counts operations that the client has ended and that are still winding down.
	slots chan struct{}

	mu     sync.Mutex
	active map[string]*running
}

// running is an operation on the socket.
type running struct {
	id     string
	cancel context.CancelFunc
	// answers is empty until the operation has started.
	answers answers
}

func newConversation(s *socket, x *executor) *conversation {
	return &conversation{socket: s, executor: x, slots: make(chan struct{}, s.limits.MaxSocketOperations), active: map[string]*running{}}
}

func (c *conversation) serve(ctx context.Context, keepAlive time.Duration) {
	defer c.workers.Wait()
	defer c.abort()
	ctx, ok := c.initialise(ctx)
	if !ok {
		return
	}
	worker.Repeat(ctx, keepAlive, func() { c.send("pong", "", nil) })
	handle := func(m message) { c.handle(ctx, m) }
	for ok {
		ok = c.receive(handle)
	}
}

// receive has the next message handled, and reports false once the socket is closed. The work is done on
// another goroutine, so that the one that waits all day never grows its stack.
func (c *conversation) receive(handle func(message)) (ok bool) {
	reader, begun := c.await()
	if !begun {
		return false
	}
	var handling sync.WaitGroup
	handling.Go(func() {
		_ = panics.Log(c.ctx, c.executor.log, "a socket's message", func() { // A panic closes the socket.
			if m, whole := c.read(reader); whole {
				handle(m)
				ok = true
			}
		})
	})
	handling.Wait()
	return ok
}

// initialise only notes the token. Each operation asks for itself who holds it.
func (c *conversation) initialise(ctx context.Context) (_ context.Context, ok bool) {
	defer time.AfterFunc(c.limits.SocketInitTimeout, func() {
		c.close(closeTooSlow, "connection_init did not come in time (--socket-init-timeout)")
	}).Stop()
	handle := func(m message) {
		var payload struct{ Authorization json.RawMessage }
		switch {
		case m.Type == "subscribe":
			c.close(closeNotInitialised, "send connection_init first")
		case m.Type != "connection_init":
			c.answerOther(m)
		case m.Payload != nil && !decode(ctx, m.Payload, &payload):
			c.close(closeBadMessage, "the payload of connection_init must be an object")
		default:
			if authorization := gjson.ParseBytes(payload.Authorization).Str; authorization != "" {
				ctx = withToken(ctx, cmp.Or(browser.Token(authorization), authorization))
			}
			c.send("connection_ack", "", nil)
			ok = true
		}
	}
	for !ok {
		if !c.receive(handle) {
			return ctx, false
		}
	}
	return ctx, true
}

func (c *conversation) handle(ctx context.Context, m message) {
	switch m.Type {
	case "subscribe":
		c.subscribe(ctx, m)
	case "complete":
		c.end(m.ID, c.find(m.ID))
	case "connection_init":
		c.close(closeRepeatedInit, "connection_init was sent twice")
	default:
		c.answerOther(m)
	}
}

func (c *conversation) answerOther(m message) {
	switch m.Type {
	case "ping":
		c.send("pong", "", nil)
	case "pong":
	default:
		c.close(closeBadMessage, "unexpected message type")
	}
}

func (c *conversation) subscribe(ctx context.Context, m message) {
	var request params
	switch {
	case m.ID == "" || len(m.ID) > maxIDBytes:
		c.close(closeBadMessage, fmt.Sprintf("subscribe needs an id of 1 to %d bytes", maxIDBytes))
	case c.find(m.ID) != nil:
		c.close(closeDuplicateID, "an operation with this id is running")
	case c.isFull():
		problem := fmt.Sprintf("this socket has %d operations running", c.limits.MaxSocketOperations)
		c.send("error", m.ID, refusal(fault.TooManyOpen("--max-socket-operations", problem, c.limits.MaxSocketOperations, crowdedRetry)).Errors)
	case !request.decode(ctx, m.Payload):
		malformed := fault.Malformed("payload", "payload must be %s", paramsShape)
		c.send("error", m.ID, refusal(cmp.Or(c.executor.rates.admitInvalid(ctx, request.size), malformed)).Errors)
	default:
		// Operations that are winding down may wait for the client, which one that has a turn must not.
		c.slots <- struct{}{}
		// Admitted before the next message is read, so that a socket has one place in the queue.
		if op := c.executor.admit(ctx, &request); op.isInvalid {
			<-c.slots
			c.send("error", m.ID, op.refusal.Errors)
		} else {
			c.start(ctx, m.ID, op)
		}
	}
}

func (c *conversation) start(ctx context.Context, id string, op operation) {
	ctx, cancel := context.WithCancel(ctx)
	mine := &running{id: id, cancel: cancel}
	c.mu.Lock()
	c.active[id] = mine
	c.mu.Unlock()
	c.workers.Add(1)
	var pump *worker.Pump
	pump = worker.NewPump(func() bool {
		if mine.answers.next == nil {
			mine.answers = c.executor.run(engine.WithWake(ctx, pump.Wake), op)
			op = operation{} // It is not needed again, and would be kept as long as the subscription.
		}
		return c.drain(ctx, mine)
	}, func(panicked error) { c.finish(mine, panicked) })
	pump.Wake()
}

// drain sends the responses that an operation has ready.
func (c *conversation) drain(ctx context.Context, mine *running) (finished bool) {
	for {
		switch response := mine.answers.next(); {
		case response == nil:
			return true
		case response == engine.Idle:
			return false
		case ctx.Err() == nil:
			c.sendNext(mine.id, response)
		}
	}
}

func (c *conversation) finish(mine *running, panicked error) {
	defer c.workers.Done()
	defer func() { <-c.slots }()
	if panicked != nil {
		c.executor.log.ErrorContext(c.ctx, "the gateway panicked", "error", panicked)
		c.abort()
	}
	if mine.answers.close != nil {
		mine.answers.close()
	}
	// The ID is free before the client hears so. On a closing socket, "complete" would tell it
	// not to subscribe again.
	if c.end(mine.id, mine) && c.ctx.Err() == nil {
		c.send("complete", mine.id, nil)
	}
}

func (c *conversation) find(id string) *running {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.active[id]
}

func (c *conversation) isFull() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.active) >= c.limits.MaxSocketOperations
}

// end stops an operation, and reports false if it was over already. Its ID may be another's by then.
func (c *conversation) end(id string, operation *running) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if operation == nil || c.active[id] != operation {
		return false
	}
	delete(c.active, id)
	operation.cancel()
	return true
}
