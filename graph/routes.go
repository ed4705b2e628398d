package graph

import (
	"net/http"
	"time"

	"madang/contract/viewer"
	"madang/internal/rpc/forwarded"
	"madang/internal/rpc/signing"
)

// ServeRoutes answers the plain HTTP requests that the gateway forwards. A handler finds the viewer in its context.
func ServeRoutes(routes *http.ServeMux, key signing.Key) http.Handler {
	return http.StripPrefix(forwarded.Prefix, viewer.Require(key, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The gateway watches the client's pace. Within one process there is no connection to set these on.
		connection, end := http.NewResponseController(w), time.Now().Add(forwarded.Timeout)
		_, _ = connection.SetReadDeadline(end), connection.SetWriteDeadline(end)
		w.Header().Set(forwarded.AnswerHeader, "1")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		routes.ServeHTTP(w, r)
	})))
}
