package engine

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql/introspection"

	"madang/internal/budget"
	"madang/internal/jsontree"
)

// introspect answers the step's __schema and __type fields from the public schema.
func (r *result) introspect(ctx context.Context) {
	schema := r.engine.Schema()
	d := describer{ctx: ctx}
	for _, f := range r.step.fields {
		switch f.Name {
		case "__schema":
			r.root.Set(f.wire, object(&d, f, introspection.WrapSchema(schema), d.schema))
		case "__type":
			name, _ := f.argument("name").(string)
			r.root.Set(f.wire, object(&d, f, introspection.WrapTypeFromDef(schema, schema.Types[name]), d.typ))
		}
	}
}

// describer has a method for each introspection type, which answers one field of it.
type describer struct{ ctx context.Context }

func (d *describer) schema(s *introspection.Schema, f *field) *jsontree.Value {
	switch f.Name {
	case "types":
		return list(d, f, s.Types(), d.typ)
	case "queryType":
		return object(d, f, s.QueryType(), d.typ)
	case "mutationType":
		return object(d, f, s.MutationType(), d.typ)
	case "subscriptionType":
		return object(d, f, s.SubscriptionType(), d.typ)
	case "directives":
		return list(d, f, s.Directives(), d.directive)
	default:
		return optionalString(s.Description())
	}
}

func (d *describer) typ(t *introspection.Type, f *field) *jsontree.Value {
	switch kind := t.Kind(); {
	case f.Name == "kind":
		return jsontree.String(kind)
	case f.Name == "name":
		return optionalString(t.Name())
	case f.Name == "description":
		return optionalString(t.Description())
	case f.Name == "ofType":
		return object(d, f, t.OfType(), d.typ)
	case f.Name == "fields" && (kind == "OBJECT" || kind == "INTERFACE"):
		return list(d, f, t.Fields(f.includesDeprecated()), d.field)
	case f.Name == "interfaces" && (kind == "OBJECT" || kind == "INTERFACE"):
		return list(d, f, t.Interfaces(), d.typ)
	case f.Name == "possibleTypes" && (kind == "INTERFACE" || kind == "UNION"):
		// gqlparser also counts an interface that implements this one.
		objects := slices.DeleteFunc(t.PossibleTypes(), func(possible introspection.Type) bool { return possible.Kind() != "OBJECT" })
		return list(d, f, objects, d.typ)
	case f.Name == "enumValues" && kind == "ENUM":
		return list(d, f, t.EnumValues(f.includesDeprecated()), d.enumValue)
	case f.Name == "inputFields" && kind == "INPUT_OBJECT":
		return list(d, f, t.VisibleInputFields(f.includesDeprecated()), d.inputValue)
	case f.Name == "isOneOf" && kind == "INPUT_OBJECT":
		return jsontree.Bool(t.IsOneOf())
	case f.Name == "specifiedByURL" && kind == "SCALAR":
		return optionalString(t.SpecifiedByURL())
	default:
		return null
	}
}

func (d *describer) field(member *introspection.Field, f *field) *jsontree.Value {
	switch f.Name {
	case "args":
		return list(d, f, member.VisibleArgs(f.includesDeprecated()), d.inputValue)
	case "type":
		return object(d, f, member.Type, d.typ)
	default:
		return describeMember(member.Name, member, f)
	}
}

func (d *describer) inputValue(member *introspection.InputValue, f *field) *jsontree.Value {
	switch f.Name {
	case "type":
		return object(d, f, member.Type, d.typ)
	case "defaultValue":
		return optionalString(member.DefaultValue)
	default:
		return describeMember(member.Name, member, f)
	}
}

func (*describer) enumValue(member *introspection.EnumValue, f *field) *jsontree.Value {
	return describeMember(member.Name, member, f)
}

type deprecatable interface {
	Description() *string
	IsDeprecated() bool
	DeprecationReason() *string
}

func describeMember(name string, member deprecatable, f *field) *jsontree.Value {
	switch f.Name {
	case "name":
		return jsontree.String(name)
	case "isDeprecated":
		return jsontree.Bool(member.IsDeprecated())
	case "deprecationReason":
		return optionalString(member.DeprecationReason())
	default:
		return optionalString(member.Description())
	}
}

func (d *describer) directive(directive *introspection.Directive, f *field) *jsontree.Value {
	switch f.Name {
	case "name":
		return jsontree.String(directive.Name)
	case "isRepeatable":
		return jsontree.Bool(directive.IsRepeatable)
	case "args":
		return list(d, f, directive.VisibleArgs(f.includesDeprecated()), d.inputValue)
	case "locations":
		locations := jsontree.Array()
		for _, location := range directive.Locations {
			locations.Push(jsontree.String(location))
		}
		return locations
	default:
		return optionalString(directive.Description())
	}
}

func object[T any](d *describer, f *field, subject *T, answer func(*T, *field) *jsontree.Value) *jsontree.Value {
	// The cost is only a guess at the length of these lists.
	if subject == nil || budget.Spend(d.ctx, 2*parsedValueBytes*(1+len(f.children))) != nil {
		return null
	}
	described := jsontree.Object()
	for _, child := range f.children {
		described.Set(child.wire, answer(subject, child))
	}
	return described
}

func list[T any](d *describer, f *field, subjects []T, answer func(*T, *field) *jsontree.Value) *jsontree.Value {
	described := jsontree.Array()
	for i := range subjects {
		described.Push(object(d, f, &subjects[i], answer))
	}
	return described
}

func optionalString(s *string) *jsontree.Value {
	if s == nil {
		return null
	}
	return jsontree.String(*s)
}

func (f *field) includesDeprecated() bool {
	include, _ := f.argument("includeDeprecated").(bool)
	return include
}

func (f *field) argument(name string) any {
	for _, arg := range f.arguments {
		if arg.Name == name {
			return arg.value
		}
	}
	return nil
}
