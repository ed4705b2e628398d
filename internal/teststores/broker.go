package teststores

import (
	"net"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"
)

// Broker is a NATS server of one test's own, which it may stop and start.
type Broker struct {
	t       testing.TB
	options server.Options
	server  *server.Server
	// URL stays the same across restarts.
	URL string
}

// StartBroker runs a broker on loopback until the test ends.
func StartBroker(t testing.TB) *Broker { return StartBrokerWith(t, server.Options{}) }

// StartBrokerWith is StartBroker with further options, such as who may connect.
func StartBrokerWith(t testing.TB, options server.Options) *Broker {
	options.Host, options.Port = "127.0.0.1", server.RANDOM_PORT
	options.JetStream, options.StoreDir, options.NoLog, options.NoSigs = true, t.TempDir(), true, true
	b := &Broker{t: t, options: options}
	b.Start()
	b.URL, b.options.Port = b.server.ClientURL(), b.server.Addr().(*net.TCPAddr).Port
	t.Cleanup(b.Stop)
	return b
}

// Start brings a stopped broker back, with its streams.
func (b *Broker) Start() {
	var err error
	b.server, err = server.NewServer(b.options.Clone())
	require.NoError(b.t, err)
	b.server.Start()
	require.True(b.t, b.server.ReadyForConnections(time.Minute))
}

// Stop takes the broker down.
func (b *Broker) Stop() {
	b.server.Shutdown()
	b.server.WaitForShutdown()
}
