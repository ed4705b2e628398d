package gateway

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"madang/internal/fault"
)

// rejection is a request that never became an operation.
type rejection struct {
	status int
	err    error
}

func reject(status int, format string, args ...any) *rejection {
	return &rejection{status, fault.New(fault.BadUserInput, format, args...)}
}

// params is a request as the client sent it, over any transport.
type params struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    map[string]any `json:"extensions"`
}

const paramsShape = "one JSON object, with a string for query and an object for variables"

// readParams reads a GET or a POST. gqlgen's transports would quote a malformed body, passwords and
// all, in the error and in the log.
func readParams(w http.ResponseWriter, r *http.Request, maxBytes int) (*params, *rejection) {
	params := &params{}
	var rejected *rejection
	switch r.Method {
	case http.MethodGet:
		rejected = readURL(r, maxBytes, params)
	case http.MethodPost:
		rejected = readBody(w, r, maxBytes, params)
	default:
		w.Header().Set("Allow", "GET, POST")
		rejected = reject(http.StatusMethodNotAllowed, "send GraphQL with GET or POST")
	}
	return params, rejected
}

func readURL(r *http.Request, maxBytes int, params *params) *rejection {
	if len(r.URL.RawQuery) > maxBytes {
		return &rejection{http.StatusRequestURITooLong, tooLarge(maxBytes)}
	}
	values := r.URL.Query()
	params.Query, params.OperationName = values.Get("query"), values.Get("operationName")
	for name, into := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := values.Get(name); text != "" && decode(strings.NewReader(text), into) != nil {
			return reject(http.StatusBadRequest, "%s must be a JSON object", name)
		}
	}
	return nil
}

func readBody(w http.ResponseWriter, r *http.Request, maxBytes int, params *params) *rejection {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != jsonType {
		return reject(http.StatusUnsupportedMediaType, "the Content-Type must be %s", jsonType)
	}
	err := decode(http.MaxBytesReader(w, r.Body, int64(maxBytes)), params)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return &rejection{http.StatusRequestEntityTooLarge, tooLarge(maxBytes)}
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return reject(http.StatusRequestTimeout, "the body did not arrive in time (--request-timeout)")
	}
	if err != nil {
		return reject(http.StatusBadRequest, "the body must be %s", paramsShape)
	}
	return nil
}

func tooLarge(maxBytes int) error {
	return fault.TooCostly("--max-body-bytes", "the request is over %d bytes", maxBytes)
}

// decode reads to the end, since only then does net/http notice a client that hangs up.
func decode(from io.Reader, into any) error {
	decoder := json.NewDecoder(from)
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.Join(errors.New("more follows the JSON value"), err)
	}
	return nil
}

func (x *executor) readOperation(w http.ResponseWriter, r *http.Request) (operation, *rejection) {
	params, rejected := readParams(w, r, x.limits.MaxBodyBytes)
	if rejected != nil {
		return operation{}, rejected
	}
	op := x.prepare(r.Context(), params)
	if op.kind == ast.Mutation && r.Method == http.MethodGet {
		w.Header().Set("Allow", "POST")
		return operation{}, reject(http.StatusMethodNotAllowed, "send a mutation with POST")
	}
	return op, nil
}
