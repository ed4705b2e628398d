// Package forwarded marks the plain HTTP requests that the gateway passes from a client to a subgraph.
package forwarded

import (
	"net/http"
	"strings"
	"time"
)

const (
	// Prefix comes before the client's path.
	Prefix = "/routes"
	// AnswerHeader marks the answer as the subgraph's own.
	AnswerHeader = "Madang-Route"
	// Timeout is long, so that a slow line can carry a large file.
	Timeout = 30 * time.Minute
)

// Is reports whether a request to a subgraph is such a one. Its bodies must be streamed.
func Is(request *http.Request) bool { return strings.HasPrefix(request.URL.Path, Prefix+"/") }
