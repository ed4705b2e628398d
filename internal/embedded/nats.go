package embedded

import (
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const startTimeout = 30 * time.Second

// NATS is a JetStream server that has no port.
type NATS struct{ server *server.Server }

// StartNATS keeps its streams in dir.
func StartNATS(dir string) (*NATS, error) {
	s, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true, NoLog: true, SyncAlways: true})
	if err != nil {
		return nil, err
	}
	n := &NATS{server: s}
	s.Start()
	// Enabled in Start, JetStream would only log why it failed.
	// An outbox row is deleted on the broker's word, so that word must mean "on disk".
	if err := s.EnableJetStream(&server.JetStreamConfig{StoreDir: dir, SyncAlways: true, MaxMemory: -1, MaxStore: -1}); err != nil {
		return nil, errors.Join(fmt.Errorf("start JetStream: %w", err), n.Close())
	}
	if !s.ReadyForConnections(startTimeout) {
		return nil, errors.Join(errors.New("the embedded NATS server did not start"), n.Close())
	}
	return n, nil
}

// Option makes a client connect to this server.
func (n *NATS) Option() nats.Option { return nats.InProcessServer(n.server) }

// Close stops the server.
func (n *NATS) Close() error {
	n.server.Shutdown()
	n.server.WaitForShutdown()
	return nil
}
