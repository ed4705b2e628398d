package site

import (
	"context"
	"time"

	"madang/internal/rpc/peers"
	"madang/internal/worker"
)

const (
	// startGrace is how much later than this process the others may start without a complaint.
	startGrace       = 10 * time.Second
	reminderInterval = time.Minute
)

// watchForForgotten makes noise about a subgraph that no process runs, as after an upgrade that added one,
// and keeps its events from crowding out the others'.
func (s *Site) watchForForgotten() {
	watchers := worker.NewGroup(s.env.Log)
	s.onStop(watchers.Stop)
	for _, name := range s.unplaced {
		s.env.Log.Error("this process does not run a subgraph, and --peers does not say where it is; its fields fail", "subgraph", name)
	}
	for _, name := range s.probedSubgraphs() {
		watchers.Go(func(ctx context.Context) { s.awaitFirstAnswer(ctx, name) })
	}
	if s.Bus != nil {
		watchers.Every(reminderInterval, "make room in the event streams", func(ctx context.Context) (bool, error) {
			return false, s.Bus.DropUnclaimed(ctx)
		})
	}
}

// awaitFirstAnswer complains until a subgraph has answered once. Later outages are the transport's to log.
func (s *Site) awaitFirstAnswer(ctx context.Context, subgraph string) {
	for pause := startGrace; worker.Sleep(ctx, pause); pause = reminderInterval {
		probing, cancel := context.WithTimeout(ctx, askTimeout)
		err := s.probe(probing, subgraph)
		cancel()
		if err == nil || ctx.Err() != nil {
			return
		}
		s.env.Log.Error("a subgraph does not answer, and may have been forgotten; name it in a serve line and in --peers", "subgraph", subgraph, "error", err)
	}
}

func (s *Site) probe(ctx context.Context, subgraph string) error {
	return peers.Probe(ctx, s.transport, "http://"+subgraph+peers.AlivePath)
}

// probedSubgraphs are those that this process reports on. A gateway reports on all that run elsewhere.
func (s *Site) probedSubgraphs() []string {
	if s.share.gateway {
		return s.share.remote()
	}
	return s.unplaced
}
