package site

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"madang/gateway/browser"
	"madang/gateway/guestcache"
	"madang/internal/budget"
	"madang/internal/host"
	"madang/internal/rpc/forwarded"
	"madang/web"
	"madang/web/pages"
)

const (
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 15 * time.Second
	maxHeaderBytes  = 64 << 10

	streamsPerConnection = 10_000
)

func (s *Site) publicRoutes(guard *browser.Guard) (http.Handler, error) {
	guests, err := guestcache.New(s.gateway.Unsent(), s.env.Now, s.settings.GuestCache)
	if err != nil {
		return nil, err
	}
	routes := healthRoutes(s.health)
	routes.Handle("/graphql", guard.API(guests.Share(s.gateway)))
	routes.Handle("/session", guard.Session(s.gateway.AdmitSession))
	pages.Mount(routes, pages.Config{API: s.gateway, App: web.Handler(), Share: guests.Share, PublicURL: s.settings.Mail.PublicURL, Log: s.env.Log})
	for _, subgraph := range s.share.all {
		for _, route := range subgraph.Routes {
			if err := s.forward(routes, guard, subgraph.Name, route); err != nil {
				return nil, err
			}
		}
	}
	return routes, nil
}

func (s *Site) forward(routes *http.ServeMux, guard *browser.Guard, subgraph string, route host.Route) error {
	handler, err := s.gateway.Forward(subgraph, route.Rate)
	if err != nil {
		return err
	}
	routes.Handle(route.Pattern, guard.Route(handler))
	// Several routes may share a path, which has one answer to a CORS preflight.
	_, path, _ := strings.Cut(route.Pattern, " ")
	if _, taken := routes.Handler(&http.Request{Method: http.MethodOptions, URL: &url.URL{Path: path}}); taken != "OPTIONS "+path {
		routes.Handle("OPTIONS "+path, guard.Route(http.NotFoundHandler()))
	}
	return nil
}

// healthRoutes answers only once every store has answered and every subgraph has started, as nothing
// is served before.
func healthRoutes(dependencies *health) *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("/healthz", answerOK)
	routes.Handle("/readyz", dependencies)
	return routes
}

func answerOK(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }

// Serve answers clients until the context ends, and then lets requests in flight finish.
func (s *Site) Serve(ctx context.Context, listener net.Listener) error {
	server := s.newServer(s.public, s.gateway.Close)
	return s.serve(ctx, s.gateway.LimitConnections(server, listener), server)
}

// ServePrivate offers each subgraph under its name, for other processes and routers. They take only signed requests.
func (s *Site) ServePrivate(ctx context.Context, listener net.Listener) error {
	stopping, stopStreams := context.WithCancel(context.Background())
	defer stopStreams()
	requests := budget.ForOperations(s.settings.Limits.MaxLargeOperations, s.messages.Unsent).Serve(s.private)
	server := s.newServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A file is streamed, and so needs no turn and no buffer.
		if _, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); strings.HasPrefix("/"+path, forwarded.Prefix+"/") {
			s.private.ServeHTTP(w, r)
			return
		}
		if !strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
			requests.ServeHTTP(w, r)
			return
		}
		// A subscription never ends by itself, nor within the time for a response.
		ctx, end := context.WithCancel(r.Context())
		defer context.AfterFunc(stopping, end)()
		_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
		s.private.ServeHTTP(cutOff{w, stopping}, r.WithContext(ctx))
	}), stopStreams)
	server.Protocols, server.HTTP2 = new(http.Protocols), &http.HTTP2Config{MaxConcurrentStreams: streamsPerConnection}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	return s.serve(ctx, listener, server)
}

// cutOff breaks a stream when the process stops. Its usual last message would tell the subscriber that
// there is no more to come.
type cutOff struct {
	http.ResponseWriter
	stopping context.Context
}

func (c cutOff) Write(data []byte) (int, error) {
	if err := c.stopping.Err(); err != nil {
		return 0, err
	}
	return c.ResponseWriter.Write(data)
}

func (c cutOff) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (s *Site) newServer(handler http.Handler, endStreams func()) *http.Server {
	server := &http.Server{
		Handler: handler,
		// Sockets and event streams drop these two deadlines, and set their own for each message.
		ReadTimeout:    s.settings.RequestTimeout,
		WriteTimeout:   s.settings.ResponseTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(s.env.Log.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(endStreams)
	return server
}

func (s *Site) serve(ctx context.Context, listener net.Listener, server *http.Server) error {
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
