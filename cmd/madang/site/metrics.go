package site

import (
	"context"
	"net"
	"net/http"
	"net/http/pprof"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"madang/internal/panics"
	"madang/internal/release"
)

const (
	scrapeTimeout = 3 * time.Second
	scrapesAtOnce = 4
)

var (
	buildInfo   = gauge("madang_build_info", "Always 1. Its label is this process's version.", "version")
	poolInUse   = gauge("madang_pool_in_use", "Connections that are in use.", "store", "service")
	poolSize    = gauge("madang_pool_size", "The most connections that a pool may hold.", "store", "service")
	outboxDepth = gauge("madang_outbox_depth", "Events that the broker may not have yet.", "subgraph")
	outboxAge   = gauge("madang_outbox_age_seconds", "How long the oldest of them has waited.", "subgraph")
	consumerLag = gauge("madang_consumer_lag", "Events that a subgraph has yet to handle.", "subgraph", "topic")
	parked      = gauge("madang_parked_events", "Events that could not be handled.")
	checksLeft  = gauge("madang_repair_checks_left", "Checks that a backfill or a repair has yet to finish.", "subgraph")
	compared    = gauge("madang_repair_compared", "Keys that such a check has done so far.", "subgraph", "check")
	reachable   = gauge("madang_dependency_up", "1 if this process can reach a store or a subgraph.", "dependency")
)

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

// ServeMetrics offers Prometheus metrics and Go's profiles.
func (s *Site) ServeMetrics(ctx context.Context, listener net.Listener) error {
	state := prometheus.NewRegistry()
	state.MustRegister(collector(s.measure))
	routes := http.NewServeMux()
	routes.Handle("/metrics", promhttp.HandlerFor(prometheus.Gatherers{prometheus.DefaultGatherer, state}, promhttp.HandlerOpts{MaxRequestsInFlight: scrapesAtOnce}))
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return s.serve(ctx, listener, s.newServer(routes, func() {}))
}

// measure asks the stores at each scrape. What a store cannot tell is left out, and never a zero.
func (s *Site) measure(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	set := func(gauge *prometheus.Desc, value float64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, value, labels...)
	}
	set(buildInfo, 1, release.Version())
	var asking sync.WaitGroup
	defer asking.Wait()
	ask := func(question func()) {
		asking.Go(func() { _ = panics.Log(ctx, s.env.Log, "measure a store", question) })
	}
	for _, service := range s.share.services() {
		if s.settings.redisOf(service) == "" {
			continue // A cache in memory has no pool.
		}
		set(poolInUse, float64(s.cacheOf(service).Server.ConnectionsInUse(ctx)), "redis", service)
		set(poolSize, float64(s.settings.RedisConnections), "redis", service)
	}
	for i, h := range s.hosts {
		if h.Database != nil {
			inUse, size := h.Database.Pool()
			set(poolInUse, float64(inUse), "sql", h.Name)
			set(poolSize, float64(size), "sql", h.Name)
			ask(func() {
				if depth, age, err := h.Database.Unpublished(ctx); err == nil {
					set(outboxDepth, float64(depth), h.Name)
					set(outboxAge, age.Seconds(), h.Name)
				}
			})
		}
		for _, topic := range consumedBy(s.share.local[i]) {
			ask(func() {
				if events, err := s.Bus.Lag(ctx, topic, h.Name); err == nil {
					set(consumerLag, float64(events), h.Name, topic)
				}
			})
		}
	}
	ask(func() {
		if s.Bus == nil {
			return
		}
		if events, err := s.Bus.Parked(ctx); err == nil {
			set(parked, float64(events))
		}
	})
	ask(func() {
		unfinished, err := s.Repairs(ctx)
		if err != nil {
			return
		}
		left := map[string]float64{}
		for _, check := range unfinished {
			left[check.Subgraph]++
			set(compared, float64(check.Compared), check.Subgraph, check.Check)
		}
		for _, h := range s.hosts {
			set(checksLeft, left[h.Name], h.Name)
		}
	})
	for _, d := range s.health.check() {
		set(reachable, map[bool]float64{true: 1}[d.isUp], d.name)
	}
}

// collector describes nothing, as what it can report changes with the stores' health.
type collector func(chan<- prometheus.Metric)

func (collector) Describe(chan<- *prometheus.Desc)           {}
func (c collector) Collect(metrics chan<- prometheus.Metric) { c(metrics) }
