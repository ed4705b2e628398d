package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/coder/websocket"

	"madang/gateway/browser"
)

const (
	subprotocol = "graphql-transport-ws"
	initTimeout = 10 * time.Second
	// closeTimeout is how long a client may take to acknowledge that its socket is closing.
	closeTimeout = time.Second
)

// socketTransport lets gqlgen speak graphql-transport-ws, over a connection that the gateway owns.
// On gqlgen's own a write can block for ever, and nothing can end the wait for connection_init.
type socketTransport struct {
	streams   *streams
	keepAlive time.Duration
}

func (socketTransport) Supports(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

func (t socketTransport) Do(w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor) {
	// The origin is browser.Guard's to check, since that knows which others are allowed.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has told the client why.
	}
	conn.SetReadLimit(maxBodyBytes)
	ctx, abort := context.WithCancel(r.Context())
	defer abort()
	s := &socket{conn: conn, ctx: ctx, abort: abort}
	defer func() { _ = s.Close() }()
	if conn.Subprotocol() != subprotocol {
		_ = s.WriteClose(closeBadSubprotocol, "the subprotocol must be "+subprotocol)
		return
	}

	protocol := transport.Websocket{Implementation: s, InitFunc: signIn, InitTimeout: initTimeout, PongOnlyInterval: t.keepAlive}
	// "Going away" makes a client reconnect and subscribe again, which an error on each operation would not.
	goAway := func() { _ = s.WriteClose(int(websocket.StatusGoingAway), "the server is shutting down") }
	if !t.streams.run(func() { protocol.Do(w, r.WithContext(ctx), exec) }, goAway) {
		goAway()
	}
}

// closeBadSubprotocol is the protocol's "Subprotocol not acceptable".
const closeBadSubprotocol = 4406

// signIn only notes the token. Each operation asks for itself who holds it.
func signIn(ctx context.Context, payload transport.InitPayload) (context.Context, *transport.InitPayload, error) {
	if authorization := payload.Authorization(); authorization != "" {
		ctx = withToken(ctx, cmp.Or(browser.Token(authorization), authorization))
	}
	return ctx, nil, nil
}

// socket adapts an accepted connection to gqlgen.
type socket struct {
	conn  *websocket.Conn
	ctx   context.Context
	abort context.CancelFunc
}

func (s *socket) Accept(http.ResponseWriter, *http.Request, transport.WebsocketAcceptOptions) (transport.WebsocketConn, error) {
	return s, nil
}

func (*socket) Subprotocol() string { return subprotocol }

func (s *socket) NextReader() (int, io.Reader, error) {
	kind, message, err := s.conn.Read(s.ctx)
	return int(kind), bytes.NewReader(message), err
}

// WriteJSON drops the connection if the client does not take the message in time.
func (s *socket) WriteJSON(v any) error {
	message, err := json.Marshal(v)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.ctx, writeTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, message)
}

func (s *socket) WriteClose(code int, reason string) error {
	defer time.AfterFunc(closeTimeout, s.abort).Stop()
	return s.conn.Close(websocket.StatusCode(code), reason)
}

func (s *socket) Close() error { return s.conn.CloseNow() }
