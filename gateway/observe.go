package gateway

import (
	"context"
	"iter"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/vektah/gqlparser/v2/ast"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"madang/internal/telemetry"
)

// requestIDHeader is on each plain response, for a client to quote.
const requestIDHeader = "X-Request-Id"

var (
	operationSeconds = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "madang_operation_seconds", Help: "How long queries and mutations took, by their first error's code, or OK.", Buckets: telemetry.Seconds,
	}, []string{"kind", "code"})
	subscribers = promauto.NewGauge(prometheus.GaugeOpts{Name: "madang_subscribers", Help: "Open subscriptions."})
)

// run yields the operation's responses, with the ID of its request. The caller must end ctx once it
// wants no more.
func (x *executor) run(ctx context.Context, op operation) iter.Seq2[*graphql.Response, string] {
	return func(yield func(*graphql.Response, string) bool) {
		if op.refusal != nil {
			yield(op.refusal, "")
			return
		}
		ctx, span := telemetry.Start(ctx, string(op.kind), trace.SpanKindServer)
		defer span.End()
		if span.IsRecording() {
			span.SetAttributes(attribute.StringSlice("graphql.fields", rootFields(op)))
		}
		if op.kind != ast.Subscription {
			yield(x.observe(ctx, op), telemetry.RequestID(ctx))
			return
		}
		subscribers.Inc()
		defer subscribers.Dec()
		for response := range x.responses(ctx, op) {
			if !yield(response, telemetry.RequestID(ctx)) {
				return
			}
		}
	}
}

func (x *executor) observe(ctx context.Context, op operation) *graphql.Response {
	if err := x.admission.enter(ctx); err != nil {
		return refusal(err)
	}
	defer x.admission.leave()
	began, code := time.Now(), "OK"
	var response *graphql.Response
	for response = range x.responses(ctx, op) {
		break // There is only one.
	}
	if len(response.Errors) > 0 {
		code, _ = response.Errors[0].Extensions["code"].(string)
	}
	took := time.Since(began)
	operationSeconds.WithLabelValues(string(op.kind), code).Observe(took.Seconds())
	if x.slow > 0 && took > x.slow {
		x.log.WarnContext(ctx, "slow operation", "kind", op.kind, "fields", rootFields(op), "code", code, "took", took)
	}
	return response
}

// rootFields names an operation by the schema's words, as the client's may hold anything.
func rootFields(op operation) (names []string) {
	for _, field := range graphql.CollectFields(op.parsed, op.parsed.Operation.SelectionSet, nil) {
		names = append(names, field.Name)
	}
	return names
}
