package telemetry

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"madang/internal/fault"
)

// Seconds is the buckets for anything that a client waits for.
var Seconds = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}

var (
	requestSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "madang_subgraph_request_seconds", Help: "How long a subgraph took to answer the gateway (graphql) or another subgraph (call).", Buckets: Seconds,
	}, []string{"subgraph", "kind"})
	failures = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "madang_subgraph_errors_total", Help: "Errors in a subgraph's answers.",
	}, []string{"subgraph", "code"})
	unanswered = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "madang_subgraph_unanswered_total", Help: "Requests from this process that a subgraph did not answer.",
	}, []string{"subgraph"})
)

var canonicalParent = http.CanonicalHeaderKey(parentHeader)

type subgraphKey struct{}

// Serve measures and traces one kind of request to a subgraph.
func Serve(subgraph, kind string, next http.Handler) http.Handler {
	seconds, name := requestSeconds.WithLabelValues(subgraph, kind), subgraph+" "+kind
	// An alert on a rate misses the first error unless the counter was there before it.
	failures.WithLabelValues(subgraph, string(fault.Internal))
	failures.WithLabelValues(subgraph, string(fault.Unavailable))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, span := Start(Resume(r.Context(), r.Header.Get(canonicalParent)), name, trace.SpanKindServer)
		defer span.End()
		if r.Header.Get("Accept") != "text/event-stream" {
			defer func(began time.Time) { seconds.Observe(time.Since(began).Seconds()) }(time.Now())
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, subgraphKey{}, subgraph)))
	})
}

// Failed counts an error in the answer to a request that came through Serve.
func Failed(ctx context.Context, code fault.Code) {
	if subgraph, ok := ctx.Value(subgraphKey{}).(string); ok {
		failures.WithLabelValues(subgraph, string(code)).Inc()
		trace.SpanFromContext(ctx).SetStatus(codes.Error, string(code))
	}
}

// Transport passes the current request on to subgraphs, and counts the times that they do not answer.
type Transport struct{ next http.RoundTripper }

// NewTransport wraps the way to the given subgraphs.
func NewTransport(next http.RoundTripper, subgraphs []string) Transport {
	for _, subgraph := range subgraphs {
		unanswered.WithLabelValues(subgraph)
	}
	return Transport{next}
}

// RoundTrip implements http.RoundTripper. It adds a header, so the request must be the caller's own.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if parent := Parent(request.Context()); parent != "" {
		request.Header[canonicalParent] = []string{parent}
	}
	response, err := t.next.RoundTrip(request)
	if err != nil && !errors.Is(request.Context().Err(), context.Canceled) {
		unanswered.WithLabelValues(request.URL.Host).Inc()
	}
	return response, err
}
