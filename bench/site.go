package main

import (
	"context"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"

	"madang/bench/load"
	"madang/bench/process"
)

// How far above --metrics-listen each process's port is.
const (
	communityPort = iota
	gatewayPort
	largeBoardPort
	embeddedPort
)

// site is where a site keeps its data, and the settings that are not Madang's defaults.
type site struct {
	namespace string
	// folder is set if the stores are embedded.
	folder    string
	variables []string
}

// with adds variables, which are named without MADANG_.
func (s site) with(settings ...string) site {
	s.variables = slices.Clone(s.variables)
	for _, setting := range settings {
		s.variables = append(s.variables, "MADANG_"+setting)
	}
	return s
}

func (b *bench) newSite(name string) site {
	s := site{namespace: b.options.Namespace + "_" + name}
	// Rates are raised and not turned off, as counting them is part of what a request costs.
	for _, rate := range []string{"QUERY_COST", "POSTS", "COMMENTS", "FIRST_DAY_POSTS", "FIRST_DAY_COMMENTS", "LIKES", "SEARCHES", "MUTATIONS"} {
		s = s.with("RATE_" + rate + "=1000000000/1m")
	}
	room := fmt.Sprint(8000 + 2*b.size.subscribers)
	return s.with("NAMESPACE="+s.namespace, "SECRET="+b.secret, "LOG_LEVEL=warn", "MAX_STREAMS="+room,
		"MAX_CONNECTIONS="+room, "MAX_SUBSCRIPTIONS="+room, "MAX_ADDRESS_SUBSCRIPTIONS="+room)
}

func (b *bench) siteOnServers(name string) site {
	return b.newSite(name).with("MYSQL="+b.options.MySQL, "REDIS="+b.options.Redis, "NATS="+b.options.NATS)
}

func (b *bench) embeddedSite(name string) site {
	s := b.newSite(name)
	s.folder = filepath.Join(b.folder, name)
	return s.with("DATA=" + s.folder)
}

func (b *bench) profiled(s site, offset uint16) site {
	if !b.metrics.IsValid() {
		return s
	}
	return s.with("METRICS_LISTEN=" + netip.AddrPortFrom(b.metrics.Addr(), b.metrics.Port()+offset).String())
}

// server is a process that answers at /graphql.
type server struct {
	*load.Client
	process *process.Process
}

// startServer runs the command that is made for a free address.
func startServer(ctx context.Context, variables []string, command func(address string) []string) (*server, error) {
	address, err := process.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	words := command(address)
	started, err := process.Start(ctx, address, variables, words[0], words[1:]...)
	if err != nil {
		return nil, err
	}
	return &server{Client: load.NewClient(address), process: started}, nil
}

// serve runs the named services of a site, or all of them.
func (b *bench) serve(ctx context.Context, s site, services ...string) (*server, error) {
	return startServer(ctx, s.variables, func(address string) []string {
		return append([]string{b.options.Binary, "serve", "--listen", address}, services...)
	})
}

func (s *server) stop() {
	s.Close()
	s.process.Stop()
}
