package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func dialSite(t *testing.T, site *st.Site) net.Conn {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(site.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(st.Patience)))
	return conn
}

const postHead = "POST /graphql HTTP/1.1\r\nHost: site\r\nContent-Type: application/json\r\nAccept: %s\r\nContent-Length: %d\r\n\r\n"

func TestRequestThatNeverFinishesIsCutOffButAStreamIsNot(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	author := site.Admin()
	article := author.Post(site.General(), "hello")
	site.Restart("--request-timeout=3s")
	counts := site.Guest().Subscribe(liveCounts, st.Vars{"ids": []string{article}})

	stalled := map[string]net.Conn{}
	for _, accept := range []string{"application/json", "text/event-stream"} {
		stalled[accept] = dialSite(t, site)
		fmt.Fprintf(stalled[accept], postHead+`{"query":`, accept, 100)
	}
	headersOnly := dialSite(t, site)
	fmt.Fprint(headersOnly, "GET /graphql HTTP/1.1\r\n")

	for accept, conn := range stalled {
		answer, err := io.ReadAll(conn)
		require.NoError(t, err, "the server hung up")
		assert.Contains(t, string(answer), "408 Request Timeout", accept)
	}
	_, err := io.ReadAll(headersOnly)
	require.NoError(t, err)
	author.Ask(st.Like, st.Vars{"id": article})
	counts.Until(liveLikes, "1")
}

func TestMessageThatNeverFinishesClosesItsSocketButSilenceDoesNot(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--request-timeout=3s", "--socket-init-timeout=1h")
	ctx, cancel := context.WithTimeout(t.Context(), st.Patience)
	defer cancel()
	dial := func() *websocket.Conn {
		//nolint:bodyclose // The connection owns the body.
		conn, _, err := websocket.Dial(ctx, site.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.CloseNow() })
		return conn
	}
	ping := func(conn *websocket.Conn) {
		require.NoError(t, conn.Write(ctx, websocket.MessageText, []byte(`{"type": "ping"}`)))
		_, answer, err := conn.Read(ctx)
		require.NoError(t, err)
		assert.Contains(t, string(answer), "pong")
	}
	quiet, stalled := dial(), dial()
	ping(quiet)

	message, err := stalled.Writer(ctx, websocket.MessageText)
	require.NoError(t, err)
	_, err = message.Write(make([]byte, 64<<10)) // More than the client holds back.
	require.NoError(t, err)

	_, _, err = stalled.Read(ctx)
	require.ErrorContains(t, err, "--request-timeout")
	ping(quiet)
}

func TestResponseThatIsNotReadIsCutOff(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	author := site.Admin()
	article := author.Post(site.General(), strings.Repeat("가", 50_000))
	site.Restart("--response-timeout=2s")
	counts := site.Guest().Subscribe(liveCounts, st.Vars{"ids": []string{article}})
	var fields strings.Builder
	for i := range 150 { // 22 MB, which no socket's buffers hold.
		fmt.Fprintf(&fields, " b%d: body", i)
	}
	body := fmt.Sprintf(`{"query": "{ article(id: \"%s\") { %s } }"}`, article, fields.String())
	idle := dialSite(t, site)
	fmt.Fprintf(idle, postHead+"%s", "application/json", len(body), body)

	// Writing is the only way to learn of a hang-up without reading.
	st.Eventually(t, func(t *assert.CollectT) {
		_, err := idle.Write([]byte("\n"))
		assert.Error(t, err)
	})

	response, err := http.ReadResponse(bufio.NewReader(idle), nil)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
	}
	require.Error(t, err)
	// Sent as an event stream, since a busy machine may not answer a plain request within the timeout.
	author.Subscribe(st.Like, st.Vars{"id": article}).Next()
	counts.Until(liveLikes, "1") // A stream outlives the timeout.
}
