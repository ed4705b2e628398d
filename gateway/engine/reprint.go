package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/gateway/compose"
	"madang/internal/fault"
)

const typenameField = "__typename"

// step is what is planned as one: a query, a subscription, or one root field of a mutation.
type step struct {
	outputs []output
	fields  []*field
	// text is the fields as an operation, and is empty if no subgraph is needed.
	text      string
	variables map[string][]byte
	plan      *plan
	mutates   bool
}

// output is a field as the client asked for it.
type output struct {
	key string
	// on is the type of the objects that it is for. Beneath an interface or a union, each member has its own.
	on string
	// from is nil for __typename.
	from     *field
	children []output
}

// field is a field as subgraphs are asked for it. The client's aliases are gone, so that operations which
// differ only in those share a plan, and so that `id: title` cannot hide the key that joins subgraphs.
type field struct {
	*ast.FieldDefinition
	// wire is its name in a subgraph's answer.
	wire string
	// on is the object type whose field it is.
	on        string
	arguments []argument
	// isAbstract says that its type is an interface or a union. Its children are then those of each
	// member in turn.
	isObject, isAbstract bool
	children             []*field
}

type reprinter struct {
	super     *compose.Supergraph
	operation *graphql.OperationContext
	meter
}

// reprint turns an operation into steps that have no named fragments, directives, aliases or literals.
func (r *reprinter) reprint() ([]*step, error) {
	super, operation := r.super, r.operation
	kind := operation.Operation.Operation
	rootType := super.Schema.Query
	switch kind {
	case ast.Mutation:
		rootType = super.Schema.Mutation
	case ast.Subscription:
		rootType = super.Schema.Subscription
	case ast.Query:
	}
	roots, err := r.collect(rootType, operation.Operation.SelectionSet)
	if err != nil {
		return nil, err
	}
	if err := r.countRoots(len(roots)); err != nil {
		return nil, err
	}
	if kind == ast.Subscription && (len(roots) != 1 || roots[0].Name == typenameField) {
		return nil, fault.New(fault.InvalidRequest, "a subscription must select exactly one field")
	}
	groups := [][]selected{roots}
	if kind == ast.Mutation {
		groups = slices.Collect(slices.Chunk(roots, 1))
	}

	steps := make([]*step, len(groups))
	for i, group := range groups {
		var root field
		outputs, err := r.expand(&root, rootType, group, atRoot)
		if err != nil {
			return nil, err
		}
		steps[i] = &step{outputs: outputs, fields: root.children, mutates: kind == ast.Mutation}
		if err := steps[i].print(kind); err != nil {
			return nil, fmt.Errorf("reprint the operation: %w", err)
		}
	}
	return steps, nil
}

// expand adds the selections to parent, whose type is on, and returns the outputs that they feed.
func (r *reprinter) expand(parent *field, on *ast.Definition, selections []selected, where position) ([]output, error) {
	outputs := make([]output, len(selections))
	for i, selection := range selections {
		if err := r.countField(where, r.super.Policies[on.Fields.ForName(selection.Name)].Cost); err != nil {
			return nil, err
		}
		if selection.Name == typenameField {
			outputs[i] = output{key: selection.Alias, on: on.Name}
			continue
		}
		from, err := r.source(parent, on, selection.Field)
		if err != nil {
			return nil, err
		}
		children, err := r.descend(from, selection.beneath, where)
		if err != nil {
			return nil, err
		}
		outputs[i] = output{key: selection.Alias, on: on.Name, from: from, children: children}
	}
	return outputs, nil
}

// descend expands what is selected beneath a field.
func (r *reprinter) descend(parent *field, selections ast.SelectionSet, where position) ([]output, error) {
	if len(selections) == 0 {
		return nil, nil
	}
	of := r.super.Schema.Types[parent.Type.Name()]
	parent.isObject, parent.isAbstract = true, of.IsAbstractType()
	below := where.beneath(parent, r.super.Policies[parent.FieldDefinition].ListSize)
	if below.times > where.times {
		r.items += below.times
	}
	if !parent.isAbstract {
		return r.expandOn(parent, of, selections, below)
	}

	// An object is of one type only, so it costs as much as the dearest member.
	var outputs []output
	before, dearest := r.price, r.price
	for _, member := range r.super.Schema.GetPossibleTypes(of) {
		if member.Kind != ast.Object {
			continue // An interface that implements this one.
		}
		r.price = before
		own, err := r.expandOn(parent, member, selections, below)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, own...)
		dearest = price{cost: max(dearest.cost, r.cost), values: max(dearest.values, r.values), items: max(dearest.items, r.items)}
	}
	r.price = dearest
	return outputs, nil
}

func (r *reprinter) expandOn(parent *field, on *ast.Definition, selections ast.SelectionSet, where position) ([]output, error) {
	collected, err := r.collect(on, selections)
	if err != nil {
		return nil, err
	}
	return r.expand(parent, on, collected, where)
}

// source finds or adds the field that answers a selection. One that is given no arguments is fetched
// once, however many aliases it has.
func (r *reprinter) source(parent *field, on *ast.Definition, selection *ast.Field) (*field, error) {
	// The selection's own definition may be an interface's, whose type and defaults can differ.
	definition := on.Fields.ForName(selection.Name)
	if len(definition.Arguments) > 0 {
		if err := r.countCall(); err != nil {
			return nil, err
		}
	}
	arguments, err := r.arguments(definition, selection)
	if err != nil {
		return nil, err
	}
	wire := definition.Name
	// Two members may give one name different types, and then a subgraph refuses to answer both under it.
	if parent.isAbstract && !slices.Contains(r.super.Keys[on.Name], wire) {
		wire = on.Name + "__" + wire
	}
	if len(arguments) > 0 {
		wire += "__" + strconv.Itoa(len(parent.children))
	}
	for _, child := range parent.children {
		if child.wire == wire && child.on == on.Name {
			return child, nil
		}
	}
	child := &field{FieldDefinition: definition, wire: wire, on: on.Name, arguments: arguments}
	parent.children = append(parent.children, child)
	return child, nil
}

func (f *field) isIntrospection() bool { return strings.HasPrefix(f.Name, "__") }
