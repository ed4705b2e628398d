package engine

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/jsontree"
)

// errorBytes is about what one error takes, in memory and in the response.
const errorBytes = 600

// usualTypenames is room for what a page has beyond its answers: each __typename is written here.
const usualTypenames = 4 << 10

var (
	errUnanswered = Present(fault.Outage("a service", nil))
	errAbsent     = Present(fault.New(fault.Gone, "this no longer exists"))
	errNull       = Present(fault.New(fault.Bug, "a service gave no usable value for this field"))
)

// renderer writes results in the client's shape, and propagates nulls as the specification says.
// Its methods report whether they wrote a value; if not, the nearest nullable parent becomes null.
type renderer struct {
	result *result
	data   []byte
	errors gqlerror.List
	path   []segment
	failed bool
	// Aliases and shared entities let a small answer render as a huge one, so the work is bounded.
	// spent counts the bytes that are not in data: errors, and values that a null replaced.
	limit, spent int
	// paid is how much of that the operation's account has been charged for.
	paid int
	ctx  context.Context
	// refusal is why there can be no response.
	refusal error
}

// segment is an element of a path. Unlike ast.PathElement, it costs no allocation.
type segment struct {
	key   string
	index int
}

func (e *Engine) newRenderer(ctx context.Context) *renderer {
	return &renderer{data: []byte{'{'}, limit: e.config.MaxResponseBytes, ctx: ctx}
}

// add writes a step's root fields, and reports whether the response still has data. It releases the result.
func (r *renderer) add(result *result) bool {
	defer result.release()
	expected := min(result.size+min(result.size/4, usualTypenames), r.limit)
	if !r.allow(len(r.data) + r.spent + expected) {
		return false
	}
	r.result, r.data = result, slices.Grow(r.data, expected)
	if errs, lost := result.lost[result.root]; lost {
		r.report(errs, result.step.outputs)
		r.failed = true
	} else {
		r.failed = !r.fields(result.root, "", result.step.outputs)
	}
	return r.fits() && !r.failed
}

func (r *renderer) response() *graphql.Response {
	if r.failed {
		return &graphql.Response{Data: []byte("null"), Errors: r.errors}
	}
	return &graphql.Response{Data: append(r.data, '}'), Errors: r.errors}
}

func withoutData(err error) *graphql.Response {
	return &graphql.Response{Data: []byte("null"), Errors: gqlerror.List{Present(err)}}
}

func (r *renderer) fits() bool {
	size := len(r.data) + r.spent
	if size > r.limit && r.refusal == nil {
		r.refusal = tooLarge(r.limit)
	}
	return r.refusal == nil && r.allow(size)
}

// allow pays for a response of the given size, and a little ahead.
func (r *renderer) allow(size int) bool {
	if size > r.paid && r.refusal == nil {
		size += size / 8
		r.refusal, r.paid = budget.Spend(r.ctx, size-r.paid), size
	}
	return r.refusal == nil
}

func tooLarge(limit int) error {
	return fault.OverLimit(fault.OperationTooLarge, "the response would be over %d bytes; ask for smaller pages", limit)
}

// fields writes the outputs, or beneath an interface or a union those of the given member.
func (r *renderer) fields(object *jsontree.Value, member string, outputs []output) bool {
	for i := range outputs {
		out := &outputs[i]
		if member != "" && out.on != member {
			continue
		}
		r.data = appendKey(r.data, out.key)
		if out.from == nil {
			r.data = appendName(r.data, out.on)
		} else if !r.place(segment{key: out.key}, object.Get(out.from.wire), out.from.Type, out) {
			return false
		}
	}
	return true
}

// place writes the value of a field or a list item, or a null if its type allows one.
func (r *renderer) place(where segment, value *jsontree.Value, t *ast.Type, out *output) bool {
	start := len(r.data)
	r.path = append(r.path, where)
	written := r.value(value, t, out)
	r.path = r.path[:len(r.path)-1]
	if !r.fits() {
		return false
	}
	if !written && !t.NonNull {
		r.spent += len(r.data) - start
		r.data = append(r.data[:start], "null"...)
		return true
	}
	return written
}

func (r *renderer) value(value *jsontree.Value, t *ast.Type, out *output) bool {
	errs, lost := r.result.lost[value]
	switch {
	case len(errs) > 0:
		r.report(errs, out.children)
	case value == nil:
		r.fail(errUnanswered, nil)
	case (lost || value == null) && !t.NonNull:
	case lost:
		r.fail(errAbsent, nil)
	case t.Elem != nil && value.IsArray():
		return r.list(value.Items(), t.Elem, out)
	case t.Elem == nil && out.from.isObject && value.IsObject():
		return r.object(value, out)
	case t.Elem == nil && !out.from.isObject && value != null:
		r.data = value.AppendTo(r.data)
		return true
	default:
		r.fail(errNull, nil)
	}
	return false
}

func (r *renderer) object(value *jsontree.Value, out *output) bool {
	var member string
	if out.from.isAbstract {
		member = typenameOf(value)
		possible := r.result.engine.Schema().PossibleTypes[out.from.Type.Name()]
		if !slices.ContainsFunc(possible, func(t *ast.Definition) bool { return t.Name == member }) {
			r.fail(errNull, nil)
			return false
		}
	}
	r.data = append(r.data, '{')
	written := r.fields(value, member, out.children)
	r.data = append(r.data, '}')
	return written
}

func (r *renderer) list(items []jsontree.Member, t *ast.Type, out *output) bool {
	r.data = append(r.data, '[')
	for i, item := range items {
		r.data = appendComma(r.data)
		if !r.place(segment{index: i}, item.Value, t, out) {
			return false
		}
	}
	r.data = append(r.data, ']')
	return true
}

// report adds the errors of the lost value at hand, each once.
func (r *renderer) report(errs gqlerror.List, beneath []output) {
	for i, err := range errs {
		repeats := func(earlier *gqlerror.Error) bool {
			return earlier.Message == err.Message && slices.Equal(earlier.Path, err.Path)
		}
		if !slices.ContainsFunc(errs[:i], repeats) {
			r.fail(err, inClientTerms(err.Path, beneath))
		}
	}
}

func (r *renderer) fail(err *gqlerror.Error, below ast.Path) {
	path := make(ast.Path, len(r.path), len(r.path)+len(below))
	for i, s := range r.path {
		if s.key == "" {
			path[i] = ast.PathIndex(s.index)
		} else {
			path[i] = ast.PathName(s.key)
		}
	}
	r.errors = append(r.errors, at(err, append(path, below...)))
	r.spent += errorBytes
}

// inClientTerms restores the client's aliases in a path, and ends it at a field that was not asked for.
func inClientTerms(path ast.Path, outputs []output) ast.Path {
	path = slices.Clone(path)
	for i, element := range path {
		name, ok := element.(ast.PathName)
		if !ok {
			continue
		}
		found := slices.IndexFunc(outputs, func(o output) bool { return o.from != nil && o.from.wire == string(name) })
		if found < 0 {
			return path[:i]
		}
		path[i], outputs = ast.PathName(outputs[found].key), outputs[found].children
	}
	return path
}
