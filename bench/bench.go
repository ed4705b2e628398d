package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net/netip"
	"os"
	"path/filepath"
	"sync"

	"madang/bench/dataset"
	"madang/bench/process"
)

// bench is one run. A site is loaded when a figure first needs it.
type bench struct {
	options options
	size    size
	stores  *stores
	secret  string
	metrics netip.AddrPort
	// folder holds the embedded sites, and the baselines' files.
	folder    string
	histories map[string]func() (dataset.History, error)

	// community is shared by most figures, and runs until the end.
	community     func() (*community, error)
	stopCommunity func()
}

// community is the running site with the follower graph.
type community struct {
	*dataset.Community
	*server
	site site
	// subgraphs is the URL of its private port.
	subgraphs string
}

func newBench(ctx context.Context, o options) (b *bench, err error) {
	b = &bench{
		options: o, size: sizes[o.Size], secret: rand.Text() + rand.Text(),
		histories: map[string]func() (dataset.History, error){}, stopCommunity: func() {},
	}
	b.size.rate = cmp.Or(max(0, o.Rate), b.size.rate)
	if o.MetricsListen != "" {
		if b.metrics, err = netip.ParseAddrPort(o.MetricsListen); err != nil {
			return nil, fmt.Errorf("--metrics-listen: %w", err)
		}
	}
	if b.stores, err = connectStores(ctx, o); err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	b.folder = filepath.Join(cache, "madang", "bench", o.Namespace)
	b.community = sync.OnceValues(func() (*community, error) { return b.startCommunity(ctx) })
	return b, os.MkdirAll(b.folder, 0o700)
}

func (b *bench) close(ctx context.Context, keep bool) error {
	b.stopCommunity()
	defer b.stores.close()
	if keep {
		return nil
	}
	return errors.Join(b.stores.drop(ctx), os.RemoveAll(b.folder))
}

func (b *bench) startCommunity(ctx context.Context) (c *community, err error) {
	graph := dataset.GenerateGraph(b.size.community.Members)
	if b.options.Follows != "" {
		if graph, err = dataset.ReadGraph(b.options.Follows); err != nil {
			return nil, err
		}
	}
	c = &community{
		Community: dataset.NewCommunity(b.size.community, graph),
		site:      b.siteOnServers("community").with("CASSANDRA="+b.options.Cassandra, fmt.Sprint("FANOUT_THRESHOLD=", b.size.fanOutThreshold)),
	}
	recipe := fmt.Sprintf("%+v with %d follows", c.Shape, graph.Follows())
	if err := b.load(ctx, c.site, recipe, &c.Epoch, c.Export); err != nil {
		return nil, err
	}
	private, err := process.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	if c.server, err = b.serve(ctx, b.profiled(c.site, communityPort).with("PRIVATE_LISTEN="+private)); err != nil {
		return nil, err
	}
	c.subgraphs, b.stopCommunity = "http://"+private, c.stop
	log.Printf("the community is at http://%s", c.Address)
	return c, nil
}

// calmCommunity is the community, once it has done what earlier figures left it to do.
func (b *bench) calmCommunity(ctx context.Context) (*community, error) {
	c, err := b.community()
	if err != nil {
		return nil, err
	}
	return c, b.stores.settle(ctx, c.site.namespace)
}

// history loads a site with one board, unless this run has tried to already.
func (b *bench) history(ctx context.Context, s site, articles int) (dataset.History, error) {
	if b.histories[s.namespace] == nil {
		b.histories[s.namespace] = sync.OnceValues(func() (dataset.History, error) {
			h := &dataset.History{Articles: articles}
			err := b.load(ctx, s, fmt.Sprint(articles, " articles"), &h.Epoch, h.Export)
			return *h, err
		})
	}
	return b.histories[s.namespace]()
}
