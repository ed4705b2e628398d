package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"madang/internal/fault"
)

// argument is one that the client gave a value, which may be null.
type argument struct {
	*ast.ArgumentDefinition
	value any
}

// arguments evaluates a field's arguments. What the client left unset stays out, at any depth: in
// an update, an omitted field keeps its value and a null clears it.
func (r *reprinter) arguments(field *ast.FieldDefinition, selection *ast.Field) ([]argument, error) {
	var arguments []argument
	for _, definition := range field.Arguments {
		given := selection.Arguments.ForName(definition.Name)
		if given == nil || r.isUnset(given.Value) {
			continue
		}
		value, err := given.Value.Value(r.operation.Variables)
		if err != nil {
			return nil, fault.Malformed(definition.Name, "%s holds a number that is out of range", definition.Name)
		}
		if value, err = r.coerce(definition.Name, definition.Type, value); err != nil {
			return nil, err
		}
		arguments = append(arguments, argument{definition, value})
	}
	return arguments, nil
}

func (r *reprinter) isUnset(value *ast.Value) bool {
	if value.Kind != ast.Variable {
		return false
	}
	_, set := r.operation.Variables[value.Raw]
	return !set
}

// coerce finishes what gqlparser's validation leaves open. That takes a number for a String, any
// letter case for an enum, 64 bits for an Int, and a null for whatever has a default.
func (r *reprinter) coerce(name string, t *ast.Type, value any) (any, error) {
	if err := r.countValue(value); err != nil {
		return nil, err
	}
	if value == nil {
		if t.NonNull {
			return nil, fault.Malformed(name, "%s cannot be null", name)
		}
		return json.RawMessage("null"), nil
	}
	if t.Elem != nil {
		return r.coerceList(name, t.Elem, value)
	}
	definition := r.super.Schema.Types[t.NamedType]
	if object, ok := value.(map[string]any); ok && definition.Kind == ast.InputObject {
		return r.coerceObject(definition, object)
	}
	if !fits(definition, value) {
		return nil, fault.Malformed(name, "%s is not a valid %s", name, definition.Name)
	}
	if definition.Name == "ID" {
		return fmt.Sprint(value), nil
	}
	return value, nil
}

func (r *reprinter) coerceList(name string, item *ast.Type, value any) (any, error) {
	items, ok := value.([]any)
	if !ok {
		// One value stands for a list of one, and gqlparser may have wrapped it in a slice of its own type.
		items = unwrap(value)
	}
	// Never nil, which is how gqlparser holds the literal [] and which JSON would write as null.
	list := make([]any, len(items))
	for i := range items {
		var err error
		if list[i], err = r.coerce(name, item, items[i]); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func unwrap(value any) []any {
	if slice := reflect.ValueOf(value); slice.Kind() == reflect.Slice && slice.Len() == 1 {
		return []any{slice.Index(0).Interface()}
	}
	return []any{value}
}

func (r *reprinter) coerceObject(definition *ast.Definition, given map[string]any) (any, error) {
	object := make(map[string]any, len(given))
	for _, field := range definition.Fields {
		value, set := given[field.Name]
		if !set {
			continue
		}
		var err error
		if object[field.Name], err = r.coerce(field.Name, field.Type, value); err != nil {
			return nil, err
		}
	}
	return object, nil
}

// fits reports whether a value suits a scalar or an enum. A custom scalar is its subgraph's to judge.
func fits(definition *ast.Definition, value any) bool {
	text, isText := value.(string)
	switch {
	case definition.Kind == ast.Enum:
		return definition.EnumValues.ForName(text) != nil
	case definition.Name == "String":
		return isText
	case definition.Name == "ID":
		return isText || isInteger(value, 64)
	case definition.Name == "Int":
		return !isText && isInteger(value, 32)
	case definition.Name == "Float":
		return !isText
	default:
		return true
	}
}

func isInteger(value any, bits int) bool {
	_, err := strconv.ParseInt(fmt.Sprint(value), 10, bits)
	return err == nil
}
