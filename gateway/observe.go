package gateway

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/vektah/gqlparser/v2/ast"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"madang/internal/budget"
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

// answers are the responses to an operation.
type answers struct {
	// next returns nil after the last.
	next      func() *graphql.Response
	requestID string
	// close gives up a subscription's places.
	close func()
}

// run starts an operation. A query or a mutation has finished when it returns, so a slow client holds
// neither its turn nor its memory. The caller must close a subscription's answers, and end ctx, once it
// wants no more.
func (x *executor) run(ctx context.Context, op operation) answers {
	defer op.release()
	switch {
	case op.kind == ast.Subscription:
		return x.subscribe(ctx, op)
	case op.refusal != nil:
		return oneAnswer(op.refusal, "")
	default:
		return oneAnswer(x.observe(ctx, op))
	}
}

func oneAnswer(response *graphql.Response, requestID string) answers {
	next := func() (only *graphql.Response) {
		only, response = response, nil
		return only
	}
	return answers{next: next, requestID: requestID, close: func() {}}
}

func (x *executor) subscribe(ctx context.Context, op operation) answers {
	leave, rejected := x.subscriptions.enter(addressFrom(ctx), placesOf(op))
	if rejected != nil {
		return oneAnswer(refusal(rejected.err), "")
	}
	ctx, span := startSpan(ctx, op)
	subscribers.Inc()
	return answers{next: x.responses(ctx, op), requestID: telemetry.RequestID(ctx), close: func() {
		subscribers.Dec()
		span.End()
		leave()
	}}
}

func (x *executor) observe(ctx context.Context, op operation) (response *graphql.Response, requestID string) {
	ctx, span := startSpan(ctx, op)
	defer span.End()
	ctx, _ = budget.Lend(ctx, op.account) // The account closes with the operation.
	began, code := time.Now(), "OK"
	response = x.responses(ctx, op)()
	if len(response.Errors) > 0 {
		code, _ = response.Errors[0].Extensions["code"].(string)
	}
	took := time.Since(began)
	operationSeconds.WithLabelValues(string(op.kind), code).Observe(took.Seconds())
	if x.slow > 0 && took > x.slow {
		x.log.WarnContext(ctx, "slow operation", "kind", op.kind, "fields", op.RootFields, "code", code, "took", took)
	}
	return response, telemetry.RequestID(ctx)
}

func startSpan(ctx context.Context, op operation) (context.Context, trace.Span) {
	ctx, span := telemetry.Start(ctx, string(op.kind), trace.SpanKindServer)
	if span.IsRecording() {
		span.SetAttributes(attribute.StringSlice("graphql.fields", op.RootFields))
	}
	return ctx, span
}
