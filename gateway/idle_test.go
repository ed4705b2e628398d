package gateway_test

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/gateway"
	"madang/graph/wire"
	"madang/internal/rpc/inprocess"
)

// idleSocket has a subscription to a subgraph in this process, which has sent one event and gone quiet.
func idleSocket(t *testing.T) (*edge, socket) {
	var local inprocess.Transport
	local.Mount("read", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, wire.Comment)
		_, _ = io.WriteString(w, `data: {"data":{"posted":{"id":"1"}}}`+"\n\n")
		<-r.Context().Done()
	}))
	e := newEdge(t, func(c *gateway.Config) { c.Transport, c.RecheckInterval = &local, time.Millisecond })
	s := e.connect("ann")
	s.start("1", `subscription { posted { id } }`)
	require.Equal(t, `{"posted":{"id":"1"}}`, s.next())
	return e, s
}

func TestIdleSubscriptionIsWokenToEndAtSignOut(t *testing.T) {
	e, s := idleSocket(t)

	e.change(guest, nil)

	assert.Equal(t, "UNAUTHENTICATED", s.next())
	assert.Equal(t, "complete", s.next())
}

func TestCloseEndsAnIdleSubscription(t *testing.T) {
	e, s := idleSocket(t)

	e.gateway.Close()

	assert.Equal(t, "StatusGoingAway", s.next())
}
