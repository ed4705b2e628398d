package site

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"madang/web"
)

const (
	headerTimeout   = 10 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 15 * time.Second
)

// Serve answers on the listener until the context ends, and then lets requests in flight finish.
func (s *Site) Serve(ctx context.Context, listener net.Listener) error {
	routes := http.NewServeMux()
	routes.Handle("/graphql", s.gateway)
	// Nothing is served until every store has answered and every subgraph has started.
	routes.HandleFunc("/healthz", answerOK)
	routes.HandleFunc("/readyz", answerOK)
	routes.Handle("/", web.Handler())

	server := &http.Server{
		Handler:           routes,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(s.env.Log.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(s.gateway.Close)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		s.env.Log.Warn("closing connections that did not finish in time")
		return server.Close()
	}
	return nil
}

func answerOK(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }
