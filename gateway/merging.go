package gateway

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// checkMerging is the rule that fields with one response key must be the same field with the same
// arguments. The general form compares every two of them, again at each level of fragments. In a
// schema without interfaces or unions it is enough to compare each with the first.
func (v *validation) checkMerging(selections ast.SelectionSet) {
	m := merger{validation: v, byKey: map[string]*merged{}, spread: map[string]bool{}}
	m.visit(selections)
	for _, key := range m.keys {
		if len(key.beneath) > 0 {
			v.checkMerging(key.beneath)
		}
	}
}

// merger gathers one selection set, with its fragments, by response key.
type merger struct {
	*validation
	keys   []*merged
	byKey  map[string]*merged
	spread map[string]bool
}

type merged struct {
	first   *ast.Field
	beneath ast.SelectionSet
}

func (m *merger) visit(selections ast.SelectionSet) {
	for _, selection := range selections {
		m.step()
		switch s := selection.(type) {
		case *ast.Field:
			m.add(s)
		case *ast.InlineFragment:
			m.visit(s.SelectionSet)
		case *ast.FragmentSpread:
			if !m.spread[s.Name] {
				m.spread[s.Name] = true
				m.visit(s.Definition.SelectionSet)
			}
		}
	}
}

func (m *merger) add(field *ast.Field) {
	key := m.byKey[field.Alias]
	if key == nil {
		key = &merged{first: field}
		m.byKey[field.Alias], m.keys = key, append(m.keys, key)
	} else if !m.sameCall(key.first, field) {
		m.fail(gqlerror.ErrorPosf(field.Position,
			`Fields "%s" conflict because they differ in name or arguments. Use different aliases to fetch both.`, field.Alias))
		return
	}
	key.beneath = append(key.beneath, field.SelectionSet...)
}

func (m *merger) sameCall(a, b *ast.Field) bool {
	return a.Name == b.Name && len(a.Arguments) == len(b.Arguments) &&
		!slices.ContainsFunc(a.Arguments, func(argument *ast.Argument) bool {
			other := b.Arguments.ForName(argument.Name)
			return other == nil || !m.sameValue(argument.Value, other.Value)
		})
}

func (m *merger) sameValue(a, b *ast.Value) bool {
	m.step()
	if a == nil || b == nil || a.Kind != b.Kind || a.Raw != b.Raw || len(a.Children) != len(b.Children) {
		return false
	}
	for i, child := range a.Children {
		other := b.Children[i].Value
		if a.Kind == ast.ObjectValue {
			other = b.Children.ForName(child.Name)
		}
		if !m.sameValue(child.Value, other) {
			return false
		}
	}
	return true
}
