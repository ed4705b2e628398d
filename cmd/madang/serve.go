package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"madang/cmd/madang/demo"
	"madang/cmd/madang/site"
	"madang/internal/release"
)

type serveCommand struct {
	Services []string `arg:"" optional:"" name:"name" help:"The subgraphs to run, and gateway for the gateway. Without any, all of them."`

	Listen        string `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (${default})."`
	PrivateListen string `placeholder:"HOST:PORT" help:"Serve the subgraphs here, for other processes or another router. Needs --secret. A process with no gateway serves them at --listen otherwise."`
	Demo          bool   `help:"First fill the site, which must be unused, with a small made-up community."`
	site.Settings
	Telemetry telemetryFlags `embed:""`
}

// ports holds a listener for each port that is in use.
type ports struct{ public, private, metrics net.Listener }

func (c *serveCommand) Run(ctx context.Context) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(site.GCPercent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(c.MemoryTarget())
	}
	if c.Telemetry.MetricsListen == "" {
		runtime.MemProfileRate = 0 // Nobody could read the heap profile, and sampling it is not free.
	}
	// The ports come first, so that a clash leaves no half-made site behind.
	listeners, err := c.listen(ctx)
	if err != nil {
		return err
	}
	env := site.Environment{Log: c.Telemetry.logger(), RevealPassword: revealPassword}
	slog.SetDefault(env.Log) // For panics in code that has no logger of its own.
	stopTraces, err := c.Telemetry.exportTraces(ctx, env.Log, c.Services)
	if err != nil {
		return err
	}
	defer stopTraces()
	if c.Demo {
		password, err := demo.Fill(ctx, c.Settings, env)
		if err != nil {
			return err
		}
		fmt.Printf("Filled the site with a made-up community. Next time, leave out --demo.\nSign in as %s with the password %s\n", demo.Handle, password)
		fmt.Printf("To moderate, sign in as %s with the same one.\n", demo.Moderator)
	}
	s, err := site.Open(ctx, c.Settings, env, c.Services...)
	if err != nil {
		return err
	}
	// The collector would otherwise size the heap by what starting took, such as hashing the first password.
	debug.FreeOSMemory()
	if err = s.OfferControls(ctx); err == nil {
		err = listeners.serve(ctx, s)
	}
	return errors.Join(err, s.Close())
}

func revealPassword(handle, password string) {
	fmt.Printf("Created the user %s with the password %s\nIt is not shown again.\n", handle, password)
}

func (c *serveCommand) listen(ctx context.Context) (p ports, err error) {
	if c.PrivateListen != "" && c.Secret == "" {
		return p, errors.New("--private-listen needs --secret, with which its callers sign their requests")
	}
	open := func(flag, address string) (listener net.Listener) {
		if err == nil && address != "" {
			if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err != nil {
				err = fmt.Errorf("%s: %w", flag, err)
			}
		}
		return listener
	}
	p.private, p.metrics = open("--private-listen", c.PrivateListen), open("--metrics-listen", c.Telemetry.MetricsListen)
	if len(c.Services) == 0 || slices.Contains(c.Services, site.Gateway) {
		p.public = open("--listen", c.Listen)
	} else if p.private == nil {
		p.private = open("--listen", c.Listen)
	}
	return p, err
}

func (p ports) serve(ctx context.Context, s *site.Site) error {
	servers, ctx := errgroup.WithContext(ctx)
	servers.Go(func() error {
		select {
		case err := <-s.Failure():
			return err
		case <-ctx.Done():
			return nil
		}
	})
	fmt.Printf("Madang is running.\n  Version     %s\n", release.Version())
	if p.metrics != nil {
		servers.Go(func() error { return s.ServeMetrics(ctx, p.metrics) })
		fmt.Printf("  Metrics     http://%s/metrics\n", p.metrics.Addr())
	}
	if p.public != nil {
		servers.Go(func() error { return s.Serve(ctx, p.public) })
		fmt.Printf("  Site        http://%[1]s/\n  Playground  http://%[1]s/playground\n  API         http://%[1]s/graphql\n", p.public.Addr())
	}
	if p.private != nil {
		servers.Go(func() error { return s.ServePrivate(ctx, p.private) })
		fmt.Printf("  Subgraphs   http://%s/NAME/graphql\n", p.private.Addr())
	}
	return servers.Wait()
}
