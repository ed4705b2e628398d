// Package rpc is how one subgraph asks another: typed JSON over HTTP, signed, with a deadline and a
// circuit breaker. It never uses the broker, so reads keep working while that is down.
package rpc

import (
	"context"
	"encoding/json"
	"fmt"

	"madang/internal/fault"
)

// PathPrefix is where a subgraph serves its calls.
const PathPrefix = "/internal/"

const (
	proofHeader = "Madang-Caller"
	audience    = "internal"
	// maxMessage fits a hundred articles of the greatest length.
	maxMessage = 64 << 20
)

// Call is a question that some subgraph answers.
type Call[Request, Response any] struct {
	name    string
	servers []string
}

// NewCall declares a call. Each server is asked only if those before it are unavailable.
func NewCall[Request, Response any](name string, servers ...string) Call[Request, Response] {
	return Call[Request, Response]{name: name, servers: servers}
}

// Do asks the question.
func (c Call[Request, Response]) Do(ctx context.Context, client *Client, request Request) (response Response, err error) {
	question, err := json.Marshal(request)
	if err != nil {
		return response, fmt.Errorf("encode %s: %w", c.name, err)
	}
	var answer []byte
	for _, server := range c.servers {
		if answer, err = client.post(ctx, server, c.name, question); !fault.Is(err, fault.Unavailable) {
			break
		}
	}
	if err != nil {
		return response, err
	}
	if err := json.Unmarshal(answer, &response); err != nil {
		return response, fmt.Errorf("decode the answer to %s: %w", c.name, err)
	}
	return response, nil
}

// Via binds the call to a client.
func (c Call[Request, Response]) Via(client *Client) func(context.Context, Request) (Response, error) {
	return func(ctx context.Context, request Request) (Response, error) { return c.Do(ctx, client, request) }
}

// Serve makes the server answer the call.
func (c Call[Request, Response]) Serve(server *Server, answer func(context.Context, Request) (Response, error)) {
	server.handlers[c.name] = func(ctx context.Context, question *json.Decoder) (any, error) {
		var request Request
		if err := question.Decode(&request); err != nil {
			return nil, fmt.Errorf("decode %s: %w", c.name, err)
		}
		return answer(ctx, request)
	}
}
