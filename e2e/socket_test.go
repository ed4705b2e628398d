package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
)

// guestSocket speaks graphql-transport-ws.
type guestSocket struct {
	t    *testing.T
	conn *websocket.Conn
}

func openSocket(t *testing.T, site *st.Site) guestSocket {
	//nolint:bodyclose // The connection owns the body.
	conn, _, err := websocket.Dial(t.Context(), site.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	s := guestSocket{t, conn}
	s.send(st.Vars{"type": "connection_init"})
	require.Equal(t, "connection_ack", s.next().Get("type").Str)
	return s
}

func (s guestSocket) send(message st.Vars) {
	require.NoError(s.t, wsjson.Write(s.t.Context(), s.conn, message))
}

func (s guestSocket) subscribe(id, query string, variables st.Vars) {
	s.send(st.Vars{"type": "subscribe", "id": id, "payload": st.Vars{"query": query, "variables": variables}})
}

// next passes over keep-alives.
func (s guestSocket) next() gjson.Result {
	ctx, cancel := context.WithTimeout(s.t.Context(), st.Patience)
	defer cancel()
	for {
		_, text, err := s.conn.Read(ctx)
		require.NoError(s.t, err)
		if message := gjson.ParseBytes(text); message.Get("type").Str != "pong" {
			return message
		}
	}
}

// It counts the goroutines of the whole process, and so does not run in parallel.
func TestIdleSubscriptionsOnASocketHoldNoGoroutinesAndStillHearOfChanges(t *testing.T) {
	const sockets, each = 20, 10
	site := st.Start(t)
	author := site.Admin()
	article := author.Post(site.General(), "hello")
	site.Settle()
	baseline := runtime.NumGoroutine()
	expectLikes := func(s guestSocket, likes string) {
		for heard := map[string]bool{}; len(heard) < each; {
			message := s.next()
			require.Equal(t, likes, message.Get("payload."+liveLikes).Raw)
			heard[message.Get("id").Str] = true
		}
	}
	isIdle := func(t *assert.CollectT) { assert.Less(t, runtime.NumGoroutine(), baseline+sockets*each/2) }

	open := make([]guestSocket, sockets)
	for i := range open {
		open[i] = openSocket(t, site)
		for id := range each {
			open[i].subscribe(strconv.Itoa(id), liveCounts, st.Vars{"ids": []string{article}})
		}
		expectLikes(open[i], "0")
	}
	st.Eventually(t, isIdle)

	author.Ask(st.Like, st.Vars{"id": article})
	for _, s := range open {
		expectLikes(s, "1")
	}
	st.Eventually(t, isIdle)
}

func TestIdleSubscriptionGivesUpItsPlaceWhenItsClientEndsItOrLeaves(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--max-subscriptions=1")
	articles := st.Vars{"ids": []string{site.Admin().Post(site.General(), "hello")}}
	ids := 0
	subscribeOnceThereIsRoom := func(s guestSocket) {
		st.Eventually(t, func(t *assert.CollectT) {
			ids++
			s.subscribe(strconv.Itoa(ids), liveCounts, articles)
			if !assert.True(t, s.next().Get("payload."+liveLikes).Exists()) {
				s.next() // A refusal is followed by "complete".
			}
		})
	}
	first, second := openSocket(t, site), openSocket(t, site)
	subscribeOnceThereIsRoom(first)
	second.subscribe("refused", liveCounts, articles)
	require.Equal(t, "UNAVAILABLE", second.next().Get("payload.errors.0.extensions.code").Str)
	require.Equal(t, "complete", second.next().Get("type").Str)

	first.send(st.Vars{"type": "complete", "id": strconv.Itoa(ids)})
	subscribeOnceThereIsRoom(second)
	require.NoError(t, second.conn.CloseNow())
	subscribeOnceThereIsRoom(first)
}

func TestMessageThatComesWithASocketsHandshakeIsAnswered(t *testing.T) {
	t.Parallel()
	conn := dialSite(t, st.Start(t))
	const message = `{"type":"connection_init"}`
	frame := append([]byte{0x81, 0x80 | byte(len(message)), 0, 0, 0, 0}, message...) // Text, masked with zeros.
	var handshake bytes.Buffer
	fmt.Fprint(&handshake, "GET /graphql HTTP/1.1\r\nHost: site\r\n")
	require.NoError(t, http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-WebSocket-Version": {"13"},
		"Sec-WebSocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}, "Sec-WebSocket-Protocol": {"graphql-transport-ws"},
	}.Write(&handshake))

	_, err := fmt.Fprintf(conn, "%s\r\n%s", &handshake, frame)
	require.NoError(t, err)

	for answer := new(bytes.Buffer); !bytes.Contains(answer.Bytes(), []byte("connection_ack")); {
		_, err := io.CopyN(answer, conn, 1)
		require.NoError(t, err, answer)
	}
}
