package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/internal/fault"
)

// rejection is a request that never became an operation.
type rejection struct {
	status int
	err    error
}

func reject(status int, code fault.Code, format string, args ...any) *rejection {
	return &rejection{status, fault.New(code, format, args...)}
}

// readParams reads a GET or a POST. gqlgen's transports would quote a malformed body, passwords and
// all, in the error and in the log.
func readParams(w http.ResponseWriter, r *http.Request) (*graphql.RawParams, *rejection) {
	params := &graphql.RawParams{}
	var rejected *rejection
	switch r.Method {
	case http.MethodGet:
		rejected = readURL(r, params)
	case http.MethodPost:
		rejected = readBody(w, r, params)
	default:
		w.Header().Set("Allow", "GET, POST")
		rejected = reject(http.StatusMethodNotAllowed, fault.BadUserInput, "send GraphQL with GET or POST")
	}
	params.Headers = r.Header
	return params, rejected
}

func readURL(r *http.Request, params *graphql.RawParams) *rejection {
	values := r.URL.Query()
	params.Query, params.OperationName = values.Get("query"), values.Get("operationName")
	for name, into := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := values.Get(name); text != "" && decode(strings.NewReader(text), into) != nil {
			return reject(http.StatusBadRequest, fault.BadUserInput, "%s must be a JSON object", name)
		}
	}
	return nil
}

func readBody(w http.ResponseWriter, r *http.Request, params *graphql.RawParams) *rejection {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != jsonType {
		return reject(http.StatusUnsupportedMediaType, fault.BadUserInput, "the Content-Type must be %s", jsonType)
	}
	err := decode(http.MaxBytesReader(w, r.Body, maxBodyBytes), params)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return reject(http.StatusRequestEntityTooLarge, fault.QueryTooCostly, "the request is over %d bytes", maxBodyBytes)
	}
	if err != nil {
		return reject(http.StatusBadRequest, fault.BadUserInput,
			"the body must be one JSON object, with a string for query and an object for variables")
	}
	return nil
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

// operation is a request that is ready to run, or to say why it is not valid.
type operation struct {
	kind  ast.Operation
	start func(context.Context) (graphql.ResponseHandler, context.Context)
}

func readOperation(w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor) (operation, *rejection) {
	params, rejected := readParams(w, r)
	if rejected != nil {
		return operation{}, rejected
	}
	parsed, errs := exec.CreateOperationContext(r.Context(), params)
	if errs != nil {
		return operation{start: func(ctx context.Context) (graphql.ResponseHandler, context.Context) {
			return graphql.OneShot(exec.DispatchError(graphql.WithOperationContext(ctx, parsed), errs)), ctx
		}}, nil
	}
	kind := parsed.Operation.Operation
	if kind == ast.Mutation && r.Method == http.MethodGet {
		w.Header().Set("Allow", "POST")
		return operation{}, reject(http.StatusMethodNotAllowed, fault.BadUserInput, "send a mutation with POST")
	}
	return operation{kind, func(ctx context.Context) (graphql.ResponseHandler, context.Context) {
		return exec.DispatchOperation(ctx, parsed)
	}}, nil
}
