package load

import (
	"context"
	"fmt"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

// Subscription is one operation on a WebSocket of its own.
type Subscription struct{ socket *websocket.Conn }

// Subscribe signs in and sends the operation. The request's Check is not used.
func (c *Client) Subscribe(ctx context.Context, r Request) (*Subscription, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}
	socket, _, err := websocket.Dial(ctx, "ws://"+c.Address+"/graphql", options) //nolint:bodyclose // The socket owns the body.
	if err != nil {
		return nil, err
	}
	s := &Subscription{socket}
	if err := s.start(ctx, r); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Subscription) start(ctx context.Context, r Request) error {
	if err := s.send(ctx, `{"type":"connection_init","payload":{"authorization":"Bearer %s"}}`, r.Token); err != nil {
		return err
	}
	if _, err := s.receive(ctx, "connection_ack"); err != nil {
		return err
	}
	return s.send(ctx, `{"type":"subscribe","id":"1","payload":%s}`, r.Body)
}

// Await reads results until one has the wanted number at a path below data.
func (s *Subscription) Await(ctx context.Context, path string, want int64) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for {
		result, err := s.receive(ctx, "next")
		if err != nil {
			return err
		}
		found := result.Get("data." + path)
		if found.Type != gjson.Number || result.Get("errors").Exists() {
			return fmt.Errorf("a subscriber got %.300s", result.Raw)
		}
		if found.Int() == want {
			return nil
		}
	}
}

// Close drops the connection.
func (s *Subscription) Close() {
	_ = s.socket.CloseNow() // It may have failed already.
}

func (s *Subscription) send(ctx context.Context, format string, args ...any) error {
	return s.socket.Write(ctx, websocket.MessageText, fmt.Appendf(nil, format, args...))
}

func (s *Subscription) receive(ctx context.Context, kind string) (payload gjson.Result, err error) {
	for {
		_, message, err := s.socket.Read(ctx)
		if err != nil {
			return payload, err
		}
		switch gjson.GetBytes(message, "type").Str {
		case kind:
			return gjson.GetBytes(message, "payload"), nil
		case "pong":
		case "ping":
			if err := s.send(ctx, `{"type":"pong"}`); err != nil {
				return payload, err
			}
		default:
			return payload, fmt.Errorf("a subscriber got %.300s", message)
		}
	}
}
