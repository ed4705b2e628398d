package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
)

const lastExportTimeout = 3 * time.Second

type telemetryFlags struct {
	LogLevel      slog.Level `group:"Monitoring" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (${default})."`
	LogFormat     string     `group:"Monitoring" default:"text" enum:"text,json" placeholder:"FORMAT" help:"text or json (${default})."`
	MetricsListen string     `group:"Monitoring" placeholder:"HOST:PORT" help:"Serve /metrics and /debug/pprof here. Keep it private."`
	Traces        string     `group:"Monitoring" placeholder:"URL" help:"Send traces to this OTLP collector: http://host:4318"`
	TraceShare    float64    `group:"Monitoring" default:"1" placeholder:"FRACTION" help:"The share of requests to trace (${default})."`
}

func (f telemetryFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

// exportTraces sends spans in batches, from a bounded queue, until stop is called.
func (f telemetryFlags) exportTraces(ctx context.Context, log *slog.Logger, services []string) (stop func(), err error) {
	if f.Traces == "" {
		return func() {}, nil
	}
	collector, err := url.Parse(f.Traces)
	if err != nil || collector.Host == "" || collector.Scheme != "http" && collector.Scheme != "https" {
		return nil, errors.New("--traces must be a URL such as http://host:4318")
	}
	if f.TraceShare < 0 || f.TraceShare > 1 {
		return nil, fmt.Errorf("--trace-share must be from 0 to 1, not %g", f.TraceShare)
	}
	if strings.Trim(collector.Path, "/") == "" {
		collector.Path = "/v1/traces"
	}
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(collector.String()))
	if err != nil {
		return nil, fmt.Errorf("--traces: %w", err)
	}
	name := strings.Join(append([]string{"madang"}, services...), "-")
	provider := trace.NewTracerProvider(
		trace.WithBatcher(exporter),
		trace.WithSampler(trace.ParentBased(trace.TraceIDRatioBased(f.TraceShare))),
		trace.WithResource(resource.NewSchemaless(attribute.String("service.name", name))),
	)
	otel.SetTracerProvider(provider)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot export traces", "error", err) }))
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastExportTimeout)
		defer cancel()
		_ = provider.Shutdown(ctx) // The error handler has heard of any failure.
	}, nil
}
