package engine

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/budget"
	"madang/internal/fault"
)

const (
	// valueBytes is what a value counts for besides its text, so that a list of empty ones is not free.
	valueBytes = 16
	// argumentCopies is how often an argument is copied on its way to a subgraph's stores.
	argumentCopies = 8
	// parsedValueBytes is the memory for each value that a response can hold. A parsed value takes twice as much, but
	// few responses hold all that they could.
	parsedValueBytes = 48

	// What planning costs, for each field and for each pair of fields that take arguments.
	fieldPlanningCost = 10
	callPlanningCost  = 50
)

// Limits bounds one operation, with its fragments expanded. Each must be above zero. Beneath an
// interface or a union, Fields and Calls add up all members, as each is planned, and Cost takes the dearest.
type Limits struct {
	Depth, Fields, RootFields int
	// Calls counts the fields that take arguments. Each can bring fetches of its own, and the time to
	// plan grows much faster than their number.
	Calls int
	// Cost counts each field once for every time that it can appear in the response.
	Cost int
	// ArgumentBytes counts a variable each time that it is used, as each use is sent on.
	ArgumentBytes int
}

// Measure describes an operation that is within the limits.
type Measure struct {
	Cost, Fields, ArgumentBytes int
	// Items is how many items its lists can hold in all.
	Items int
	// PlanningCost prices the planning that it needs, which is none if its form is known.
	PlanningCost int
	// RootFields names them by the schema's words, as the client's may hold anything.
	RootFields []string
	// HashesPassword says that one of them is marked @hashesPassword.
	HashesPassword bool
	// RatedQueries is the root fields of a query that draw on rates. A mutation's are admitted as each is reached.
	RatedQueries []RootField
}

// measured is an operation that is within the limits, and not yet planned.
type measured struct {
	steps []*step
	meter
}

// measuredKey is where an operation keeps its measured form, so that Exec does not repeat Measure's work.
const measuredKey = "engine.measured"

// Measure prices an operation, or says which limit it passes. It plans nothing and calls nobody.
func (e *Engine) Measure(ctx context.Context, operation *graphql.OperationContext) (Measure, error) {
	m, err := e.measure(ctx, operation)
	if err != nil {
		return Measure{}, fault.From(err)
	}
	found := Measure{Cost: int(m.cost), Fields: m.fields, ArgumentBytes: m.argumentBytes, Items: int(m.items)}
	for _, s := range m.steps {
		for _, f := range s.fields {
			found.RootFields = append(found.RootFields, f.Name)
			policy := e.config.Supergraph.Policies[f.FieldDefinition]
			found.HashesPassword = found.HashesPassword || policy.HashesPassword
			if !s.mutates && policy.RateLimits != nil {
				found.RatedQueries = append(found.RatedQueries, RootField{policy.RateLimits, f})
			}
		}
		if !e.planner.knows(s.text) {
			found.PlanningCost = fieldPlanningCost*m.fields + callPlanningCost*m.calls*m.calls
		}
	}
	return found, nil
}

func (e *Engine) measure(ctx context.Context, operation *graphql.OperationContext) (measured, error) {
	if known, ok := operation.Stats.GetExtension(measuredKey).(measured); ok {
		return known, nil
	}
	r := reprinter{super: e.config.Supergraph, operation: operation, meter: meter{limits: e.config.Limits, ctx: ctx}}
	steps, err := r.reprint()
	if err != nil {
		return measured{}, err
	}
	if err := budget.Spend(ctx, int(r.values)*parsedValueBytes); err != nil {
		return measured{}, err
	}
	m := measured{steps: steps, meter: r.meter}
	operation.Stats.SetExtension(measuredKey, m)
	return m, nil
}

// meter stops a reprint at the first limit that it passes, so a refusal costs no more than the limits allow.
type meter struct {
	ctx                          context.Context
	limits                       Limits
	fields, calls, argumentBytes int
	price
}

// price cannot overflow: a field's parent was within the limit, and one level multiplies by a list's
// size at most.
type price struct{ cost, values, items int64 }

func (m *meter) countRoots(roots int) error {
	if roots > m.limits.RootFields {
		return fault.TooCostly("--max-root-fields", "the operation has more than %d root fields", m.limits.RootFields)
	}
	return nil
}

func (m *meter) countField(where position, weight int) error {
	m.fields++
	m.cost += where.times * int64(1+weight)
	m.values += where.times
	switch {
	case where.depth > m.limits.Depth:
		return fault.TooCostly("--max-depth", "the operation is more than %d fields deep", m.limits.Depth)
	case m.fields > m.limits.Fields:
		return fault.TooCostly("--max-fields", "the operation selects more than %d fields", m.limits.Fields)
	case m.cost > int64(m.limits.Cost):
		return fault.TooCostly("--max-cost", "the operation costs more than %d; ask for smaller pages", m.limits.Cost)
	}
	return nil
}

func (m *meter) countCall() error {
	m.calls++
	if m.calls > m.limits.Calls {
		return fault.TooCostly("--max-argument-fields", "the operation has more than %d fields that take arguments", m.limits.Calls)
	}
	return nil
}

func (m *meter) countValue(value any) error {
	text, _ := value.(string)
	m.argumentBytes += valueBytes + len(text)
	if m.argumentBytes > m.limits.ArgumentBytes {
		return fault.TooCostly("--max-body-bytes", "the arguments add up to more than %d bytes", m.limits.ArgumentBytes)
	}
	return budget.Spend(m.ctx, argumentCopies*len(text))
}
