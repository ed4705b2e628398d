package gateway

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/gateway/compress"
	"madang/graph/wire"
	"madang/internal/fault"
)

const (
	jsonType            = "application/json"
	graphQLResponseType = "application/graphql-response+json"
)

// servePlain answers a request with one response, as GraphQL over HTTP describes.
func (g *Gateway) servePlain(w http.ResponseWriter, r *http.Request) {
	// Under overload, a refusal must cost far less than an answer.
	if g.executor.running.refuses() {
		overloaded := refusal(errOverloaded)
		g.writeResponse(w, r, statusOf(r, overloaded), overloaded)
		return
	}
	op, rejected := g.readOperation(w, r)
	if op.kind == ast.Subscription {
		if acceptsEvents(r) {
			g.answerWithEvents(w, r, op)
			return
		}
		rejected = reject(http.StatusNotAcceptable, "a subscription needs a WebSocket, or Accept: %s", eventStreamType)
	}
	if rejected != nil {
		g.reject(w, r, rejected)
		return
	}

	answers := g.executor.run(r.Context(), op)
	response := answers.next()
	if answers.requestID != "" {
		w.Header().Set(requestIDHeader, answers.requestID)
	}
	if op.kind == ast.Query && len(response.Errors) == 0 && tokenFrom(r.Context()) == "" {
		w.Header().Set("Cache-Control", "public, max-age=1")
	}
	buffer := wire.NewBuffer()
	body := buffer.Frame(response)
	// A mutation's result may hold a token, which the compressed size could give away (BREACH).
	if op.kind == ast.Query {
		body = g.compressed(w, r, body)
	}
	g.writeBody(w, r, statusOf(r, response), response, body)
	buffer.Release()
}

// compressed counts the plain body as unsent for as long as it is needed.
func (g *Gateway) compressed(w http.ResponseWriter, r *http.Request, body []byte) []byte {
	defer g.unsent.HoldWrite(body, func() {}).Release()
	return compress.Body(w.Header(), r, body)
}

func (g *Gateway) reject(w http.ResponseWriter, r *http.Request, rejected *rejection) {
	g.writeResponse(w, r, rejected.status, refusal(rejected.err))
}

func responseType(r *http.Request) string {
	if strings.Contains(r.Header.Get("Accept"), graphQLResponseType) {
		return graphQLResponseType
	}
	return jsonType
}

// statusOf tells a refused operation by its status only to clients that ask for the newer media type.
// Older ones read no body that comes with another status than 200.
func statusOf(r *http.Request, response *graphql.Response) int {
	if response.Data != nil || responseType(r) == jsonType {
		return http.StatusOK
	}
	switch response.Errors[0].Extensions["code"] {
	case string(fault.PersistedQueryNotFound):
		return http.StatusOK // Apollo Client takes a 400 to mean that the server has no persisted queries.
	case string(fault.RateLimited):
		return http.StatusTooManyRequests
	case string(fault.Unavailable):
		return http.StatusServiceUnavailable
	case string(fault.Internal):
		return http.StatusInternalServerError
	default:
		return http.StatusBadRequest
	}
}

func (g *Gateway) writeResponse(w http.ResponseWriter, r *http.Request, status int, response *graphql.Response) {
	g.writeBody(w, r, status, response, wire.Frame("", response, ""))
}

func (g *Gateway) writeBody(w http.ResponseWriter, r *http.Request, status int, response *graphql.Response, body []byte) {
	w.Header().Set("Content-Type", responseType(r)+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Cache-Control", cmp.Or(w.Header().Get("Cache-Control"), "no-store"))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if seconds := retryAfter(response); seconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	w.WriteHeader(status)
	_ = g.unsent.Write(w, body) // It fails only if there is nobody left to tell.
}

// retryAfter is the longest wait that any of the errors asks for.
func retryAfter(response *graphql.Response) (longest int) {
	for _, err := range response.Errors {
		switch seconds := err.Extensions["retryAfterSeconds"].(type) {
		case int:
			longest = max(longest, seconds)
		case float64: // from a subgraph's JSON
			longest = max(longest, int(seconds))
		}
	}
	return longest
}
