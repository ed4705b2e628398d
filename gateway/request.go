package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"madang/internal/budget"
	"madang/internal/fault"
)

// rejection is a request that never became an operation.
type rejection struct {
	status int
	err    error
}

func reject(status int, format string, args ...any) *rejection {
	return &rejection{status, fault.New(fault.InvalidRequest, format, args...)}
}

// params is a request as the client sent it, over any transport. Its objects stay text until the
// operation is known.
type params struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`
	Extensions    json.RawMessage `json:"extensions"`
	size          int
}

const paramsShape = "one JSON object, with a string for query and an object for variables"

var errTooMuchAtOnce = fault.Busy("--max-body-bytes", "the site is receiving too many large requests", time.Second)

// decode reports whether text is a request.
func (p *params) decode(ctx context.Context, text []byte) bool {
	p.size = len(text)
	return decode(ctx, text, p) && isObjectOrAbsent(p.Variables) && isObjectOrAbsent(p.Extensions)
}

func isObjectOrAbsent(value json.RawMessage) bool {
	return len(value) == 0 || value[0] == '{' || string(value) == "null"
}

// readOperation reads a GET or a POST, and admits it. The request is held in g.unread until then.
func (g *Gateway) readOperation(w http.ResponseWriter, r *http.Request) (op operation, rejected *rejection) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	held := g.unread.Hold(func() {
		cancel()
		_ = http.NewResponseController(w).SetReadDeadline(time.Unix(1, 0)) // A body in memory needs none.
	})
	defer held.Release()
	request, rejected := readParams(ctx, w, r, held, g.limits.MaxBodyBytes)
	if rejected == nil {
		op = g.executor.admit(ctx, request)
	}
	held.Release()
	switch {
	case held.Evicted():
		w.Header().Set("Connection", "close")
		rejected = &rejection{http.StatusServiceUnavailable, errTooMuchAtOnce}
	case rejected != nil:
		if err := g.executor.rates.admitInvalid(ctx, request.size); err != nil {
			rejected = &rejection{http.StatusTooManyRequests, err}
		}
	case op.kind == ast.Mutation && r.Method == http.MethodGet:
		w.Header().Set("Allow", "POST")
		rejected = reject(http.StatusMethodNotAllowed, "send a mutation with POST")
	default:
		return op, nil
	}
	op.release()
	return operation{}, rejected
}

func readParams(ctx context.Context, w http.ResponseWriter, r *http.Request, held *budget.Hold, maxBytes int) (*params, *rejection) {
	request := &params{}
	switch r.Method {
	case http.MethodGet:
		return request, request.readURL(r, maxBytes)
	case http.MethodPost:
		return request, request.readBody(ctx, r, held, maxBytes)
	default:
		w.Header().Set("Allow", "GET, POST")
		return request, reject(http.StatusMethodNotAllowed, "send GraphQL with GET or POST")
	}
}

func (p *params) readURL(r *http.Request, maxBytes int) *rejection {
	p.size = len(r.URL.RawQuery)
	if p.size > maxBytes {
		return &rejection{http.StatusRequestURITooLong, tooLarge(maxBytes)}
	}
	values := r.URL.Query()
	p.Query, p.OperationName = values.Get("query"), values.Get("operationName")
	for name, into := range map[string]*json.RawMessage{"variables": &p.Variables, "extensions": &p.Extensions} {
		if text := values.Get(name); text != "" && (json.Unmarshal([]byte(text), into) != nil || !isObjectOrAbsent(*into)) {
			return reject(http.StatusBadRequest, "%s must be a JSON object", name)
		}
	}
	return nil
}

func (p *params) readBody(ctx context.Context, r *http.Request, held *budget.Hold, maxBytes int) *rejection {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != jsonType {
		return reject(http.StatusUnsupportedMediaType, "the Content-Type must be %s", jsonType)
	}
	body, err := held.ReadAll(r.Body, maxBytes)
	p.size = len(body)
	switch {
	case errors.Is(err, budget.ErrTooLong):
		return &rejection{http.StatusRequestEntityTooLarge, tooLarge(maxBytes)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return reject(http.StatusRequestTimeout, "the body did not arrive in time (--request-timeout)")
	case err != nil || !p.decode(ctx, body):
		return reject(http.StatusBadRequest, "the body must be %s", paramsShape)
	}
	return nil
}

func tooLarge(maxBytes int) error {
	return fault.OverLimit(fault.RequestTooLarge, "the request is over %d bytes (--max-body-bytes)", maxBytes)
}
