package site

import (
	"context"
	"crypto/tls"
	"strings"

	"github.com/nats-io/nats.go"

	"madang/contract/event"
	"madang/internal/embedded"
	"madang/internal/events/stream"
	"madang/internal/host"
)

func (s *Site) connectBroker(ctx context.Context) (err error) {
	options := []nats.Option{nats.Timeout(s.settings.NATSTimeout)}
	if strings.Contains(s.settings.NATS, "tls://") {
		certificates := &tls.Config{MinVersion: tls.VersionTLS12}
		if err := s.settings.secure(certificates); err != nil {
			return err
		}
		options = append(options, nats.Secure(certificates))
	}
	if s.settings.NATSCredentials != "" {
		options = append(options, nats.UserCredentials(s.settings.NATSCredentials))
	}
	if s.settings.NATS == "" {
		server, err := embedded.StartNATS(s.settings.eventsFolder(), s.env.Log)
		if err != nil {
			return err
		}
		s.onClose(server.Close)
		options = []nats.Option{server.Option()}
	}
	broker := stream.Broker{
		URL: s.settings.NATS, Replicas: s.settings.NATSReplicas, Timeout: s.settings.NATSTimeout, Bundled: []string{event.LikesChanged.Name},
	}
	if s.Bus, err = stream.Connect(ctx, broker, s.settings.Namespace, topologyOf(s.share.all), s.env.Log, options...); err == nil {
		s.onStop(s.Bus.Close)
	}
	return err
}

func topologyOf(subgraphs []host.Subgraph) stream.Topology {
	topology := stream.Topology{}
	for _, subgraph := range subgraphs {
		for _, topic := range consumedBy(subgraph) {
			topology[topic] = append(topology[topic], subgraph.Name)
		}
	}
	return topology
}

// consumedBy adds the news of lost events to the topics of a subgraph that has any.
func consumedBy(subgraph host.Subgraph) []string {
	if len(subgraph.Consumes) == 0 {
		return nil
	}
	return append([]string{stream.Lost.Name}, subgraph.Consumes...)
}
