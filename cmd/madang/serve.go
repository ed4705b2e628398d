package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"madang/cmd/madang/site"
)

type serveCommand struct {
	Listen   string     `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (${default})."`
	LogLevel slog.Level `default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (${default})."`
	site.Settings
}

func (c *serveCommand) Run(ctx context.Context) error {
	// The port comes first, so that a clash leaves no half-made site behind.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	s, err := site.Open(ctx, c.Settings, site.Environment{
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel})),
		RevealPassword: func(handle, password string) {
			fmt.Printf("Created the user %s with the password %s\nIt is not shown again.\n", handle, password)
		},
	})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	fmt.Printf("Madang is running.\n  Playground  http://%[1]s/playground\n  API         http://%[1]s/graphql\n", listener.Addr())
	return errors.Join(s.Serve(ctx, listener), s.Close())
}
