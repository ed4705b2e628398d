// Package engine runs a validated operation over the subgraphs. It is a gqlgen executable schema,
// in which an operation goes through four steps:
//
//  1. reprint rewrites it in a plain form that holds nothing of the client's text, and measures it;
//  2. the planner, which is graphql-go-tools, splits that form into fetches, once for each form;
//  3. a result runs the fetches and gathers their answers into one tree;
//  4. a renderer writes the tree in the shape that the client asked for.
//
// The library only plans. Its resolver drops list indices from the paths of errors, gives a failed
// fetch no path, and prices an operation only once it is planned. It also knows nothing of the memory
// budgets. Running a plan takes less code than correcting all that afterwards.
package engine

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/gateway/compose"
	"madang/internal/budget"
	"madang/internal/clock"
)

const (
	defaultFetchTimeout = 10 * time.Second
	// defaultMaxResponseBytes holds a page of the default size, with bodies and their HTML, whatever
	// was posted.
	defaultMaxResponseBytes = 40 << 20
)

// Config is what an Engine needs.
type Config struct {
	Supergraph *compose.Supergraph
	// Transport reaches a subgraph at http://NAME/graphql.
	Transport http.RoundTripper
	// Vouch returns the headers that tell subgraphs who is asking. It is called once for a query,
	// before each root field of a mutation, and whenever a subscription has something to fetch.
	Vouch func(ctx context.Context) (http.Header, error)
	// Admit, if set, is asked before each root field of a mutation. An error fails that field alone.
	Admit func(ctx context.Context, mutation RootField) error
	// Bill, if set, is called after each message of a subscription, with its account. An error ends it.
	Bill   func(ctx context.Context) error
	Limits Limits
	Log    *slog.Logger
	// Now is the clock that spaces out the log lines of an outage. The default is the system's.
	Now clock.Clock
	// FetchTimeout bounds each request to a subgraph. The default is 10 s.
	FetchTimeout time.Duration
	// MaxResponseBytes bounds each subgraph's answer, and the client's. The default is 40 MiB.
	MaxResponseBytes int
	// Messages is the budget of subscriptions' messages. A query or a mutation brings its own account.
	Messages *budget.Budget
}

// Engine executes operations. It starts no goroutine that outlives one.
type Engine struct {
	config   Config
	planner  *planner
	failures *failureLog
}

var _ graphql.ExecutableSchema = (*Engine)(nil)

// New prepares to plan over the supergraph.
func New(config Config) (*Engine, error) {
	config.Log = cmp.Or(config.Log, slog.Default())
	config.FetchTimeout = cmp.Or(config.FetchTimeout, defaultFetchTimeout)
	config.MaxResponseBytes = cmp.Or(config.MaxResponseBytes, defaultMaxResponseBytes)
	if config.Now == nil {
		config.Now = clock.System
	}
	planner, err := newPlanner(config.Supergraph)
	if err != nil {
		return nil, err
	}
	return &Engine{config: config, planner: planner, failures: newFailureLog(config.Log, config.Now)}, nil
}

// Schema returns the public schema.
func (e *Engine) Schema() *ast.Schema { return e.config.Supergraph.Schema }

// Complexity leaves every field at gqlgen's default price.
func (*Engine) Complexity(context.Context, string, string, int, map[string]any) (int, bool) {
	return 0, false
}

// Exec runs the operation in ctx. A response without Data means that it was refused as a whole.
func (e *Engine) Exec(ctx context.Context) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	steps, err := e.prepare(ctx, operation)
	if err != nil {
		return graphql.OneShot(e.Refuse(ctx, err))
	}
	switch operation.Operation.Operation {
	case ast.Subscription:
		return e.subscribe(ctx, steps[0])
	case ast.Mutation:
		return once(func() *graphql.Response { return e.mutate(ctx, steps) })
	default:
		return once(func() *graphql.Response { return e.query(ctx, steps[0]) })
	}
}

// prepare plans every step before the first one runs, so that no mutation is refused half done.
func (e *Engine) prepare(ctx context.Context, operation *graphql.OperationContext) ([]*step, error) {
	measured, err := e.measure(ctx, operation)
	if err != nil {
		return nil, err
	}
	for _, s := range measured.steps {
		if s.plan, err = e.planner.plan(ctx, s.text); err != nil {
			return nil, err
		}
	}
	return measured.steps, nil
}

func (e *Engine) query(ctx context.Context, s *step) *graphql.Response {
	result := e.newResult(s)
	result.introspect(ctx)
	if err := result.load(ctx); err != nil {
		return e.Refuse(ctx, err)
	}
	return e.respond(ctx, result)
}

// mutate finishes each root field, with all that is selected beneath it, before it starts the next.
func (e *Engine) mutate(ctx context.Context, steps []*step) *graphql.Response {
	renderer := e.newRenderer(ctx)
	for _, s := range steps {
		result := e.newResult(s)
		err := e.admit(ctx, s)
		if err == nil {
			err = result.load(ctx)
		}
		if err != nil {
			result.failFields(result.root, []string{s.fields[0].wire}, e.report(ctx, err))
		}
		if !renderer.add(result) {
			break
		}
	}
	if renderer.refusal != nil {
		return withoutData(resultUnsent(renderer.refusal))
	}
	return renderer.response()
}

// RootField is one root field of an operation, whatever its alias.
type RootField struct {
	// RateLimits are its @rateLimit directives.
	RateLimits []compose.RateLimit
	field      *field
}

// Text returns a String argument, which is empty if it was not given.
func (f RootField) Text(argument string) string {
	text, _ := f.field.argument(argument).(string)
	return text
}

func (e *Engine) admit(ctx context.Context, s *step) error {
	// A step without fields is a __typename.
	if e.config.Admit == nil || len(s.fields) == 0 {
		return nil
	}
	root := s.fields[0]
	return e.config.Admit(ctx, RootField{e.config.Supergraph.Policies[root.FieldDefinition].RateLimits, root})
}

func (e *Engine) respond(ctx context.Context, result *result) *graphql.Response {
	renderer := e.newRenderer(ctx)
	renderer.add(result)
	if err := budget.Err(ctx); err != nil {
		return e.Refuse(ctx, err)
	}
	if renderer.refusal != nil {
		return withoutData(renderer.refusal)
	}
	return renderer.response()
}

// once puts off the work until the response is asked for, which is what middleware wraps.
func once(respond func() *graphql.Response) graphql.ResponseHandler {
	done := false
	return func(context.Context) *graphql.Response {
		if done {
			return nil
		}
		done = true
		return respond()
	}
}
