package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"golang.org/x/sync/errgroup"

	"madang/cmd/madang/demo"
	"madang/cmd/madang/site"
)

type serveCommand struct {
	Listen        string     `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (${default})."`
	PrivateListen string     `placeholder:"HOST:PORT" help:"Also serve the subgraphs here, for another router. Needs --secret."`
	LogLevel      slog.Level `default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (${default})."`
	Demo          bool       `help:"First fill the site, which must be unused, with a small made-up community."`
	site.Settings
}

func (c *serveCommand) Run(ctx context.Context) (err error) {
	if c.PrivateListen != "" && c.Secret == "" {
		return errors.New("--private-listen needs --secret, with which the other router signs its requests")
	}
	// The ports come first, so that a clash leaves no half-made site behind.
	var public, private net.Listener
	if public, err = new(net.ListenConfig).Listen(ctx, "tcp", c.Listen); err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if c.PrivateListen != "" {
		if private, err = new(net.ListenConfig).Listen(ctx, "tcp", c.PrivateListen); err != nil {
			return fmt.Errorf("--private-listen: %w", err)
		}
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
	s, err := site.Open(ctx, c.Settings, env)
	if err != nil {
		return err
	}

	servers, ctx := errgroup.WithContext(ctx)
	servers.Go(func() error { return s.Serve(ctx, public) })
	fmt.Printf("Madang is running.\n  Site        http://%[1]s/\n  Playground  http://%[1]s/playground\n  API         http://%[1]s/graphql\n", public.Addr())
	if private != nil {
		servers.Go(func() error { return s.ServePrivate(ctx, private) })
		fmt.Printf("  Subgraphs   http://%s/NAME/graphql\n", private.Addr())
	}
	return errors.Join(servers.Wait(), s.Close())
}
