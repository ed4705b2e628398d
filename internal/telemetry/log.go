package telemetry

import (
	"context"
	"log/slog"
)

// WithRequestIDs makes each line that is logged with a request's context name that request.
func WithRequestIDs(log *slog.Logger) *slog.Logger { return slog.New(requestHandler{log.Handler()}) }

type requestHandler struct{ slog.Handler }

func (h requestHandler) Handle(ctx context.Context, line slog.Record) error {
	if id := RequestID(ctx); id != "" {
		line.AddAttrs(slog.String("request", id))
	}
	return h.Handler.Handle(ctx, line)
}

func (h requestHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return requestHandler{h.Handler.WithAttrs(attrs)}
}

func (h requestHandler) WithGroup(name string) slog.Handler {
	return requestHandler{h.Handler.WithGroup(name)}
}
