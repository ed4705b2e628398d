package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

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
	site.Restart("--request-timeout=1s")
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
	view(author, article)
	counts.Until("data.counts.viewCount", "1") // A stream outlives the timeout.
}
