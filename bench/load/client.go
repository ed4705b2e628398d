// Package load sends GraphQL requests and times them.
package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

const (
	requestTimeout = time.Minute
	maxResponse    = 32 << 20
	// maxIdle is below the five seconds after which Node.js closes a connection.
	maxIdle = 2 * time.Second
)

// Request is an operation, and what its response must be like.
type Request struct {
	// Token is empty for a guest.
	Token string
	Body  []byte
	// Path, if set, makes it a guest's GET of a page.
	Path string
	// Check, if set, sees each response that has no errors. It must not keep the bytes.
	Check func(response []byte) error
}

// Body encodes an operation.
func Body(query string, variables map[string]any) []byte {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		panic(err) // Variables are strings and numbers.
	}
	return body
}

// Client posts to one server's /graphql. It shares the processors with that server, and so writes to
// its sockets itself: http.Transport would cost as much as the fastest servers that it measures.
type Client struct {
	Address string
	idle    chan *connection
}

type connection struct {
	net.Conn
	reader   *bufio.Reader
	request  []byte
	response bytes.Buffer
	lastUsed time.Time
}

// NewClient connects only when it is used.
func NewClient(address string) *Client {
	return &Client{Address: address, idle: make(chan *connection, maxInFlight)}
}

// Do sends a request, and fails unless the response has no errors and passes its check.
func (c *Client) Do(ctx context.Context, r Request) error {
	conn, err := c.take(ctx)
	if err != nil {
		return err
	}
	if err := conn.exchange(c.Address, r); err != nil {
		_ = conn.Close() // The first error says more.
		return err
	}
	select {
	case c.idle <- conn:
		return nil
	default:
		return conn.Close()
	}
}

// Fetch is Do for a caller who needs the response.
func (c *Client) Fetch(ctx context.Context, r Request) (response gjson.Result, err error) {
	err = c.Do(ctx, Request{Token: r.Token, Body: r.Body, Check: func(body []byte) error {
		response = gjson.ParseBytes(body)
		return r.check(body)
	}})
	return response, err
}

// Close ends the idle connections.
func (c *Client) Close() {
	for len(c.idle) > 0 {
		_ = (<-c.idle).Close() // Nothing was being sent.
	}
}

func (c *Client) take(ctx context.Context) (*connection, error) {
	for ctx.Err() == nil {
		select {
		case conn := <-c.idle:
			if time.Since(conn.lastUsed) < maxIdle {
				return conn, nil
			}
			_ = conn.Close() // Nothing was being sent.
		default:
			conn, err := (&net.Dialer{Timeout: requestTimeout}).DialContext(ctx, "tcp", c.Address)
			if err != nil {
				return nil, err
			}
			return &connection{Conn: conn, reader: bufio.NewReaderSize(conn, 32<<10)}, nil
		}
	}
	return nil, ctx.Err()
}

func (c *connection) exchange(host string, r Request) error {
	c.lastUsed = time.Now()
	if err := c.SetDeadline(c.lastUsed.Add(requestTimeout)); err != nil {
		return err
	}
	c.request = r.appendTo(c.request[:0], host)
	if _, err := c.Write(c.request); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.response.Reset()
	if _, err := c.response.ReadFrom(io.LimitReader(response.Body, maxResponse)); err != nil {
		return err
	}
	body := c.response.Bytes()
	if response.StatusCode != http.StatusOK || bytes.Contains(body, []byte(`"errors":`)) {
		return fmt.Errorf("%s answered %s: %.300s", host, response.Status, body)
	}
	return r.check(body)
}

func (r Request) appendTo(wire []byte, host string) []byte {
	if r.Path != "" {
		return fmt.Appendf(wire, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", r.Path, host)
	}
	wire = append(append(wire, "POST /graphql HTTP/1.1\r\nContent-Type: application/json\r\nHost: "...), host...)
	if r.Token != "" {
		wire = append(append(wire, "\r\nAuthorization: Bearer "...), r.Token...)
	}
	wire = strconv.AppendInt(append(wire, "\r\nContent-Length: "...), int64(len(r.Body)), 10)
	return append(append(wire, "\r\n\r\n"...), r.Body...)
}

func (r Request) check(response []byte) error {
	if r.Check == nil {
		return nil
	}
	if err := r.Check(response); err != nil {
		return fmt.Errorf("%w: %.300s", err, response)
	}
	return nil
}
