// Package telemetry ties logs and traces to a request, and measures the traffic between subgraphs.
//
// A request's ID is its trace ID, and exists whether or not traces are exported. Each metric is declared
// beside the code that moves it, and no label takes a value that a client chooses.
package telemetry

import (
	"context"
	"crypto/rand"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const parentHeader = "traceparent"

var tracer = otel.Tracer("madang")

// Start begins a span, and a request too if ctx is not part of one.
func Start(ctx context.Context, name string, kind trace.SpanKind) (context.Context, trace.Span) {
	ctx, span := tracer.Start(ctx, name, trace.WithSpanKind(kind))
	if span.SpanContext().IsValid() {
		return ctx, span
	}
	var made trace.SpanContextConfig
	rand.Read(made.TraceID[:])
	rand.Read(made.SpanID[:])
	return trace.ContextWithSpanContext(ctx, trace.NewSpanContext(made)), span
}

// End ends a span, as failed if there is an error.
func End(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, err.Error())
	}
	span.End()
}

// RequestID names the request that ctx is part of, if any.
func RequestID(ctx context.Context) string {
	if current := trace.SpanContextFromContext(ctx); current.IsValid() {
		return current.TraceID().String()
	}
	return ""
}

// Parent is the current span in W3C form, for work that goes on elsewhere or later.
func Parent(ctx context.Context) string {
	var carried carrier
	propagation.TraceContext{}.Inject(ctx, &carried)
	return carried.parent
}

// Resume makes ctx part of the request that a Parent came from.
func Resume(ctx context.Context, parent string) context.Context {
	return propagation.TraceContext{}.Extract(ctx, &carrier{parent})
}

// carrier holds the one header. The library's own would make a map for each call between subgraphs.
type carrier struct{ parent string }

func (c *carrier) Get(key string) string {
	if key == parentHeader {
		return c.parent
	}
	return ""
}

func (c *carrier) Set(key, value string) {
	if key == parentHeader {
		c.parent = value
	}
}

func (*carrier) Keys() []string { return []string{parentHeader} }
