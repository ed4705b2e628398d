package gateway

import (
	"errors"
	"regexp"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"madang/gateway/engine"
	"madang/internal/fault"
)

// introspectionDepth is what the validator's rule allows.
const introspectionDepth = 2

// The parser and the validator end their messages with the literal at fault, which may be a
// password. The location says as much.
var (
	quotedToken = regexp.MustCompile(`(?s)((?:Unexpected|found) (?:String|BlockString|Int|Float)) ".*`)
	quotedValue = regexp.MustCompile(`(?s)( value): .*|, found .*`)
)

// invalid gives the site's codes to what is wrong with a request's text or variables.
func invalid(errs gqlerror.List) *graphql.Response {
	response := &graphql.Response{}
	for _, err := range errs {
		presented := engine.Present(explain(err))
		presented.Locations = err.Locations
		response.Errors = append(response.Errors, presented)
	}
	return response
}

func explain(err *gqlerror.Error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch {
	case err.Rule == rules.MaxIntrospectionDepth.Name:
		return fault.OverLimit(fault.OperationTooLarge, "introspection may nest lists of fields or types %d deep at most", introspectionDepth)
	case err.Rule == rules.ValuesOfCorrectTypeRule.Name:
		return fault.New(fault.InvalidRequest, "%.500s", quotedValue.ReplaceAllString(err.Message, "$1"))
	case len(err.Path) < 2:
		return fault.New(fault.InvalidRequest, "%.500s", quotedToken.ReplaceAllString(err.Message, "$1"))
	}
	// A bad variable's message is only "must be defined" or the like. The rest is in a path that
	// starts with "variable", and that is no path into the response.
	field := ""
	for _, element := range err.Path[1:] {
		if name, ok := element.(ast.PathName); ok {
			field = string(name)
		}
	}
	return fault.Malformed(field, "variable $%.200s: %.200s", err.Path[1:], err.Message)
}

func asList(err error) gqlerror.List {
	if err == nil {
		return nil
	}
	return gqlerror.List{gqlerror.WrapIfUnwrapped(err)}
}

func refusal(err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{engine.Present(err)}}
}
