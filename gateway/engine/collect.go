package engine

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"madang/internal/fault"
)

// selected is one key of the response, with all that is selected beneath any mention of it.
type selected struct {
	*ast.Field
	beneath ast.SelectionSet
}

// collect is the specification's CollectFields: it finds what is selected on an object of the given
// type. gqlgen's own panics when @skip is given a null.
func (r *reprinter) collect(on *ast.Definition, selections ast.SelectionSet) ([]selected, error) {
	c := collector{schema: r.super.Schema, on: on, variables: r.operation.Variables, fields: make([]selected, 0, len(selections))}
	c.visit(selections)
	return c.fields, c.err
}

type collector struct {
	schema    *ast.Schema
	on        *ast.Definition
	variables map[string]any
	fields    []selected
	// spread keeps fragments that each repeat the next from doubling the work at every level.
	spread []*ast.FragmentDefinition
	err    error
}

func (c *collector) visit(selections ast.SelectionSet) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			if c.includes(s.Directives) {
				c.add(s)
			}
		case *ast.InlineFragment:
			if c.includes(s.Directives) && c.applies(s.TypeCondition) {
				c.visit(s.SelectionSet)
			}
		case *ast.FragmentSpread:
			if c.includes(s.Directives) && c.applies(s.Definition.TypeCondition) && !slices.Contains(c.spread, s.Definition) {
				c.spread = append(c.spread, s.Definition)
				c.visit(s.Definition.SelectionSet)
			}
		}
	}
}

func (c *collector) applies(condition string) bool {
	return condition == "" || condition == c.on.Name || slices.Contains(c.schema.PossibleTypes[condition], c.on)
}

func (c *collector) add(field *ast.Field) {
	for i := range c.fields {
		if known := &c.fields[i]; known.Alias == field.Alias {
			known.beneath = append(known.beneath, field.SelectionSet...)
			return
		}
	}
	// Clipped so that an append copies: the document is cached, and other requests are reading it.
	c.fields = append(c.fields, selected{field, slices.Clip(field.SelectionSet)})
}

func (c *collector) includes(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		if directive.Name != "skip" && directive.Name != "include" {
			continue
		}
		value, err := directive.Arguments.ForName("if").Value.Value(c.variables)
		condition, ok := value.(bool)
		if err != nil || !ok {
			c.err = fault.Malformed("if", "if must be true or false in @%s", directive.Name)
			return false
		}
		if condition == (directive.Name == "skip") {
			return false
		}
	}
	return true
}
