// Package direct writes the plain parts of a subgraph's answer straight to JSON.
//
// gqlgen gives each field of each object a context, several closures and a marshaler, which costs ten times
// as much as reading a struct. Most of a page is such fields. So tools/subgraphgen generates a writer for
// each type from gqlgen's own bindings, and has the executor call it for any object or list beneath which
// every selected field is plain. The answer is the same, errors and nulls included.
//
// A field is plain if it is a struct field, or a method without arguments. A method that takes a context
// is plain only if it returns a scalar, and must not rely on gqlgen's path in that context. Plain fields
// are read one after another. So a field that asks a store for each object must be a resolver or take
// arguments, and gqlgen then runs it concurrently. One that loads for a whole page at once need not.
package direct

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// IsPlain is generated for each subgraph.
type IsPlain func(object, field string) bool

// Write answers a selection with write, which reports false for a null. It returns nil without calling
// write if anything selected is not plain.
func Write(ctx context.Context, isPlain IsPlain, set ast.SelectionSet, write func(*Writer, *Selection) bool) graphql.Marshaler {
	if s := (survey{isPlain: isPlain}); !s.allPlain(set) {
		return nil
	}
	w := newWriter(ctx)
	defer w.release()
	if !write(w, &Selection{set: set}) {
		return graphql.Null
	}
	return w.output()
}

type survey struct {
	isPlain IsPlain
	// seen keeps fragments that each repeat the next from doubling the work at every level.
	seen []*ast.FragmentDefinition
}

func (s *survey) allPlain(set ast.SelectionSet) bool {
	for _, selection := range set {
		if !s.plain(selection) {
			return false
		}
	}
	return true
}

func (s *survey) plain(selection ast.Selection) bool {
	switch selection := selection.(type) {
	case *ast.Field:
		return selection.Name == typenameField || s.isPlain(selection.ObjectDefinition.Name, selection.Name) && s.allPlain(selection.SelectionSet)
	case *ast.InlineFragment:
		return !isDeferred(selection.Directives) && s.allPlain(selection.SelectionSet)
	case *ast.FragmentSpread:
		if isDeferred(selection.Directives) {
			return false
		}
		if slices.Contains(s.seen, selection.Definition) {
			return true
		}
		s.seen = append(s.seen, selection.Definition)
		return s.allPlain(selection.Definition.SelectionSet)
	default:
		return false
	}
}

func isDeferred(directives ast.DirectiveList) bool { return directives.ForName("defer") != nil }
