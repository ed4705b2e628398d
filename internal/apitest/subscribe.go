package apitest

import (
	"bufio"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Subscription is an open stream of server-sent events. Use it from the test's own goroutine.
type Subscription struct {
	// Close hangs up.
	Close    func()
	t        testing.TB
	messages chan gjson.Result
}

// Subscribe opens a subscription.
func (c *Client) Subscribe(query string, vars Vars) *Subscription {
	t := c.t
	ctx, cancel := context.WithCancel(t.Context())
	response, err := c.post(ctx, "text/event-stream", query, vars) //nolint:bodyclose // The goroutine does.
	require.NoError(t, err)
	s := &Subscription{Close: cancel, t: t, messages: make(chan gjson.Result)}
	go func() {
		defer response.Body.Close()
		defer close(s.messages)
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if data, ok := strings.CutPrefix(lines.Text(), "data:"); ok && strings.TrimSpace(data) != "" {
				select {
				case s.messages <- gjson.Parse(data):
				case <-ctx.Done():
					return
				}
			}
		}
	}()
	return s
}

// Next returns the next message, with its data and errors. After the end it does not exist.
func (s *Subscription) Next() gjson.Result {
	s.t.Helper()
	select {
	case message := <-s.messages:
		return message
	case <-time.After(Patience):
		require.FailNow(s.t, "the subscription is silent")
		return gjson.Result{}
	}
}

// Provoke repeats a write until a message comes, and drops that message. Nothing else tells a client
// that its subscription has begun.
func (s *Subscription) Provoke(write func()) {
	s.t.Helper()
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); {
		write()
		select {
		case message := <-s.messages:
			require.True(s.t, message.Get("data").IsObject(), "the subscription failed: %s", message.Raw)
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
	require.FailNow(s.t, "the subscription is silent")
}

// Until reads on until the value at path is the given JSON, and returns all that it read.
func (s *Subscription) Until(path, json string) (read []gjson.Result) {
	s.t.Helper()
	for {
		message := s.Next()
		require.True(s.t, message.Exists(), "the subscription ended before %s was %s: %v", path, json, read)
		if read = append(read, message); message.Get(path).Raw == json {
			return read
		}
	}
}
