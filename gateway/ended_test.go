package gateway_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/viewer"
	"madang/gateway"
)

func TestEndedSessionIsFlaggedOnEveryTransport(t *testing.T) {
	for name, c := range map[string]struct {
		holder viewer.Viewer
		outage error
		want   bool
	}{
		"signed in":       {holder: ann},
		"ended":           {want: true},
		"sign-in is down": {outage: errors.New("the database is down")},
	} {
		for _, query := range []string{`{ siteName }`, `{ __typename }`, `mutation { echo }`} {
			e := newEdge(t)
			e.change(c.holder, c.outage)
			for transport, r := range e.everyWay(Map{"query": query}) {
				assert.Equal(t, c.want, r.Extensions.SessionEnded, "%s: %s over %s", name, query, transport)
			}
		}
	}
}

func TestSubscriptionSaysWhenItsSessionHasEnded(t *testing.T) {
	e := newEdge(t, func(c *gateway.Config) { c.RecheckInterval = time.Millisecond })
	e.posts("1")
	assert.True(t, e.subscribe("unknown", postedIDs).reply().Extensions.SessionEnded)
	e.posts("1")
	assert.False(t, e.subscribe("", postedIDs).reply().Extensions.SessionEnded)

	e.posts("1")
	stream := e.subscribe("ann", postedIDs)
	assert.False(t, stream.reply().Extensions.SessionEnded)
	e.change(guest, nil)
	last := stream.reply()
	assert.Equal(t, "UNAUTHENTICATED", last.String())
	assert.True(t, last.Extensions.SessionEnded)
}

func (s eventStream) reply() (r reply) {
	s.t.Helper()
	for s.lines.Scan() {
		if data, ok := strings.CutPrefix(s.lines.Text(), "data: "); ok {
			require.NoError(s.t, json.Unmarshal([]byte(data), &r))
			return r
		}
	}
	require.FailNow(s.t, "the stream ended")
	return r
}
