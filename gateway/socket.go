package gateway

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/coder/websocket"

	"madang/graph/wire"
	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/panics"
)

const (
	subprotocol = "graphql-transport-ws"
	// closeTimeout is how long a client may take to acknowledge that its socket is closing.
	closeTimeout = time.Second
	// busyCloseTimeout is enough to send the reason.
	busyCloseTimeout = 5 * time.Millisecond
	// socketBufferBytes holds a short message. The rest of a longer one bypasses the buffer.
	socketBufferBytes = 256
)

// The protocol's close codes.
const (
	closeBadMessage     websocket.StatusCode = 4400
	closeNotInitialised websocket.StatusCode = 4401
	closeBadSubprotocol websocket.StatusCode = 4406
	closeTooSlow        websocket.StatusCode = 4408
	closeDuplicateID    websocket.StatusCode = 4409
	closeRepeatedInit   websocket.StatusCode = 4429
)

// serveSocket returns once the socket is open, so that net/http lets go of the request, its buffers and
// its goroutine's deep stack.
func (g *Gateway) serveSocket(w http.ResponseWriter, r *http.Request) {
	leave, rejected := g.occupancy.enter(addressFrom(r.Context()), onePlace)
	if rejected != nil {
		g.reject(w, r, rejected)
		return
	}
	// The origin is browser.Guard's to check, since that knows which others are allowed.
	conn, err := websocket.Accept(smallBuffers{w}, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		leave()
		return // Accept has told the client why.
	}
	s := g.newSocket(r.Context(), conn)
	go func() {
		defer leave()
		defer s.release()
		_ = panics.Log(s.ctx, g.executor.log, "a socket", func() { g.converse(s) })
	}()
}

func (g *Gateway) converse(s *socket) {
	if s.conn.Subprotocol() != subprotocol {
		s.close(closeBadSubprotocol, "the subprotocol must be "+subprotocol)
		return
	}
	// "Going away" makes a client reconnect and subscribe again, which an error on each operation would not.
	goAway := func() { s.close(websocket.StatusGoingAway, "the server is shutting down") }
	leave, ok := g.streams.enter(goAway)
	if !ok {
		goAway()
		return
	}
	defer leave()
	newConversation(s, g.executor).serve(s.ctx, g.keepAlive)
}

// smallBuffers gives a socket buffers of its own, in place of the 8 KiB that net/http has for a request.
type smallBuffers struct{ http.ResponseWriter }

func (w smallBuffers) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil || buffers.Reader.Buffered() > 0 { // A client that did not wait has a message in there.
		return conn, buffers, err
	}
	return conn, bufio.NewReadWriter(bufio.NewReaderSize(conn, socketBufferBytes), bufio.NewWriterSize(conn, socketBufferBytes)), nil
}

// message is what a client sends.
type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// socket carries messages, within bounds of size and time.
type socket struct {
	conn           *websocket.Conn
	limits         *Limits
	unread, unsent *budget.Buffers
	// held covers the last message, until the next is asked for.
	held  *budget.Hold
	ctx   context.Context
	abort context.CancelFunc
	// readTimeout gives a message, once begun, as long as the server gives a request. Zero is for ever.
	readTimeout time.Duration
}

func (g *Gateway) newSocket(request context.Context, conn *websocket.Conn) *socket {
	conn.SetReadLimit(-1) // read has its own, which says why it closes.
	// The request ends long before the socket, which needs only to know who sent it.
	sender := withAddress(withToken(context.Background(), tokenFrom(request)), addressFrom(request))
	ctx, abort := context.WithCancel(withClient(sender, clientFrom(request)))
	s := &socket{conn: conn, limits: &g.limits, unread: g.unread, unsent: g.unsent, ctx: ctx, abort: abort}
	s.held = g.unread.Hold(func() { go s.closeAsBusy() })
	if server, ok := request.Value(http.ServerContextKey).(*http.Server); ok {
		s.readTimeout = server.ReadTimeout
	}
	return s
}

func (s *socket) release() {
	s.held.Release()
	s.abort()
	_ = s.conn.CloseNow() // It may be closed already.
}

// await waits for a message to begin. It reports false once the socket is closed.
func (s *socket) await() (_ io.Reader, ok bool) {
	s.held.Release()
	_, reader, err := s.conn.Reader(s.ctx)
	return reader, err == nil
}

// read takes the message that has begun. It reports false once the socket is closed.
func (s *socket) read(reader io.Reader) (m message, ok bool) {
	if s.readTimeout > 0 {
		defer time.AfterFunc(s.readTimeout, func() {
			s.close(closeTooSlow, "the message did not arrive in time (--request-timeout)")
		}).Stop()
	}
	text, err := s.held.ReadAll(reader, s.limits.MaxBodyBytes)
	switch {
	case errors.Is(err, budget.ErrEvicted):
		<-s.ctx.Done() // closeAsBusy is telling the client.
	case errors.Is(err, budget.ErrTooLong):
		s.close(websocket.StatusMessageTooBig, string(fault.QueryTooCostly)+": "+tooLarge(s.limits.MaxBodyBytes).Error())
	case err != nil:
	case !decode(s.ctx, text, &m):
		s.close(closeBadMessage, "a message must be a JSON object, with strings for type and id")
	default:
		return m, true
	}
	return m, false
}

func (s *socket) send(kind, id string, payload any) {
	text, err := json.Marshal(struct {
		Type    string `json:"type"`
		ID      string `json:"id,omitempty"`
		Payload any    `json:"payload,omitempty"`
	}{kind, id, payload})
	if err != nil {
		s.abort()
		return
	}
	s.write(text)
}

func (s *socket) sendNext(id string, response *graphql.Response) {
	quoted, _ := json.Marshal(id) // A string cannot fail.
	s.write(wire.Frame(`{"type":"next","id":`+string(quoted)+`,"payload":`, response, "}"))
}

// write drops the connection if the client does not take the message in time.
func (s *socket) write(text []byte) {
	defer s.unsent.HoldWrite(text, s.abort).Release()
	ctx, cancel := context.WithTimeout(s.ctx, s.limits.SubscriberTimeout)
	defer cancel()
	if s.conn.Write(ctx, websocket.MessageText, text) != nil {
		s.abort()
	}
}

// closeAsBusy waits for no answer, which would come after the rest of the long message.
func (s *socket) closeAsBusy() {
	defer s.abort()
	defer time.AfterFunc(busyCloseTimeout, s.abort).Stop()
	s.close(websocket.StatusTryAgainLater, string(fault.Unavailable)+": "+errTooMuchAtOnce.Error())
}

func (s *socket) close(code websocket.StatusCode, reason string) {
	defer time.AfterFunc(closeTimeout, s.abort).Stop()
	_ = s.conn.Close(code, reason) // It is closed either way.
}
