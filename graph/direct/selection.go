package direct

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

const typenameField = "__typename"

// Selection is what is asked of the objects at one place of an answer.
type Selection struct {
	set ast.SelectionSet
	// fields is the set as it applies to the type named on. The items of a list then share one collection.
	on     string
	fields []Field
}

// Field is one key of an object.
type Field struct {
	// Name is the field's name in the schema.
	Name string
	// Selection is what is asked of its value.
	Selection
	alias   string
	nonNull bool
}

// collect takes the names that a type answers to, its own first.
func (s *Selection) collect(operation *graphql.OperationContext, names []string) []Field {
	if s.on == names[0] {
		return s.fields
	}
	collected := graphql.CollectFields(operation, s.set, names)
	s.on, s.fields = names[0], make([]Field, len(collected))
	for i, f := range collected {
		s.fields[i] = Field{Name: f.Name, Selection: Selection{set: f.Selections}, alias: f.Alias, nonNull: f.Definition.Type.NonNull}
	}
	return s.fields
}
