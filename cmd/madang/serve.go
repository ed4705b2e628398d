package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"madang/cmd/madang/demo"
	"madang/cmd/madang/site"
)

type serveCommand struct {
	Services []string `arg:"" optional:"" name:"name" help:"The subgraphs to run, and gateway for the gateway. Without any, all of them."`

	Listen        string     `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (${default})."`
	PrivateListen string     `placeholder:"HOST:PORT" help:"Serve the subgraphs here, for other processes or another router. Needs --secret. A process with no gateway serves them at --listen otherwise."`
	LogLevel      slog.Level `default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (${default})."`
	Demo          bool       `help:"First fill the site, which must be unused, with a small made-up community."`
	site.Settings
}

func (c *serveCommand) Run(ctx context.Context) error {
	// The ports come first, so that a clash leaves no half-made site behind.
	public, private, err := c.listen(ctx)
	if err != nil {
		return err
	}
	env := site.Environment{
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel})),
		RevealPassword: func(handle, password string) {
			fmt.Printf("Created the user %s with the password %s\nIt is not shown again.\n", handle, password)
		},
	}
	if c.Demo {
		password, err := demo.Fill(ctx, c.Settings, env)
		if err != nil {
			return err
		}
		fmt.Printf("Filled the site with a made-up community. Next time, leave out --demo.\nSign in as %s with the password %s\n", demo.Handle, password)
	}
	s, err := site.Open(ctx, c.Settings, env, c.Services...)
	if err != nil {
		return err
	}
	if err := s.OfferControls(ctx); err != nil {
		return errors.Join(err, s.Close())
	}

	servers, ctx := errgroup.WithContext(ctx)
	fmt.Println("Madang is running.")
	if public != nil {
		servers.Go(func() error { return s.Serve(ctx, public) })
		fmt.Printf("  Site        http://%[1]s/\n  Playground  http://%[1]s/playground\n  API         http://%[1]s/graphql\n", public.Addr())
	}
	if private != nil {
		servers.Go(func() error { return s.ServePrivate(ctx, private) })
		fmt.Printf("  Subgraphs   http://%s/NAME/graphql\n", private.Addr())
	}
	return errors.Join(servers.Wait(), s.Close())
}

func (c *serveCommand) listen(ctx context.Context) (public, private net.Listener, err error) {
	open := func(flag, address string) (net.Listener, error) {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		return listener, nil
	}
	if c.PrivateListen != "" {
		if c.Secret == "" {
			return nil, nil, errors.New("--private-listen needs --secret, with which its callers sign their requests")
		}
		if private, err = open("--private-listen", c.PrivateListen); err != nil {
			return nil, nil, err
		}
	}
	if len(c.Services) == 0 || slices.Contains(c.Services, site.Gateway) {
		public, err = open("--listen", c.Listen)
	} else if private == nil {
		private, err = open("--listen", c.Listen)
	}
	return public, private, err
}
