package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/gateway/engine"
	"madang/internal/fault"
)

// present gives the site's codes to what gqlgen finds wrong with a request.
func present(_ context.Context, err error) *gqlerror.Error {
	found, ok := errors.AsType[*gqlerror.Error](err)
	if !ok || errcode.GetErrorKind(gqlerror.List{found}) != errcode.KindProtocol {
		return engine.Present(err)
	}
	presented := engine.Present(explain(found))
	presented.Locations = found.Locations
	return presented
}

func explain(err *gqlerror.Error) error {
	// The parser marks this error in no other way.
	if strings.HasPrefix(err.Message, "exceeded token limit") {
		return fault.New(fault.QueryTooCostly, "the operation has more than %d tokens", maxParserTokens)
	}
	if len(err.Path) < 2 {
		return fault.New(fault.BadUserInput, "%s", err.Message)
	}
	// A bad variable's message is only "must be defined" or the like. The rest is in a path that
	// starts with "variable", and that is no path into the response.
	bad := &fault.Error{Code: fault.BadUserInput, Message: fmt.Sprintf("variable $%s: %s", err.Path[1:], err.Message)}
	for _, element := range err.Path[1:] {
		if name, ok := element.(ast.PathName); ok {
			bad.Field = string(name)
		}
	}
	return bad
}

// recoverTo returns an error that is presented already, since on a socket gqlgen sends it as it is.
func recoverTo(log *slog.Logger) graphql.RecoverFunc {
	return func(ctx context.Context, cause any) error {
		log.ErrorContext(ctx, "the gateway panicked", "panic", cause, "stack", string(debug.Stack()))
		return engine.Present(fmt.Errorf("panic: %v", cause))
	}
}

func refusal(err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{engine.Present(err)}}
}
