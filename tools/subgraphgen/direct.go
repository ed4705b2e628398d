package main

import (
	_ "embed" // for the template
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/99designs/gqlgen/codegen/templates"
	"github.com/vektah/gqlparser/v2/ast"
)

const directFile = "direct.gen.go"

//go:embed direct.gotpl
var directTemplate string

// directPlugin generates the writers that package graph/direct describes.
type directPlugin struct {
	// calls has the code that must come first in some of the executor's functions, by their names.
	calls map[string]string
}

func (*directPlugin) Name() string { return "direct" }

func (p *directPlugin) GenerateCode(data *codegen.Data) error {
	objects := slices.DeleteFunc(slices.Clone(data.Objects), func(o *codegen.Object) bool { return o.Root || isReserved(o.Definition) })
	p.calls = map[string]string{}
	for _, object := range objects {
		p.calls["_"+object.Name] = callDirect("ec.write" + object.Name + "(w, s, obj)")
	}
	for _, list := range data.ReferencedTypes {
		if list.IsSlice() && list.Definition.IsCompositeType() && !isReserved(list.Definition) {
			p.calls[list.MarshalFunc()] = callDirect(writeValue(list, "v", "s"))
		}
	}
	return templates.Render(templates.Options{
		PackageName: data.Config.Exec.Package, Filename: directFile, Template: directTemplate,
		Data: data, Packages: data.Config.Packages, GeneratedHeader: true,
		Funcs: template.FuncMap{
			"objects": func() codegen.Objects { return objects }, "members": members, "plainFields": plainFields, "writeField": writeField,
			"resolversByID": func() []*codegen.Field { return resolversByID(data) },
		},
	})
}

// isReserved is true of the types of introspection.
func isReserved(t *ast.Definition) bool { return strings.HasPrefix(t.Name, "__") }

func callDirect(write string) string {
	return "if written := direct.Write(ctx, isPlain, sel, func(w *direct.Writer, s *direct.Selection) bool {\nreturn " + write +
		"\n}); written != nil {\nreturn written\n}\n"
}

// resolversByID is the entity resolvers whose key is the field id alone.
func resolversByID(data *codegen.Data) []*codegen.Field {
	entity := data.Objects.ByName("Entity")
	if entity == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(entity.Fields), func(f *codegen.Field) bool {
		return f.Name != "findMany"+f.TypeReference.Definition.Name+"ByIDs"
	})
}

func members(abstract *codegen.Interface) []codegen.InterfaceImplementor {
	return slices.DeleteFunc(slices.Clone(abstract.Implementors), func(m codegen.InterfaceImplementor) bool { return m.Kind != ast.Object })
}

func plainFields(object *codegen.Object) []*codegen.Field {
	return slices.DeleteFunc(slices.Clone(object.Fields), func(f *codegen.Field) bool {
		isBound := !f.IsResolver && (f.IsVariable() || f.IsMethod()) && !f.VOkFunc && !f.HasHaser
		isSimple := len(f.Args) == 0 && !f.HasDirectives() && !f.TypeReference.IsRoot
		return !isBound || !isSimple || f.MethodHasContext && !f.TypeReference.Definition.IsLeafType()
	})
}

// writeField is the statements that read a field of obj and write it.
func writeField(f *codegen.Field) string {
	read, write := "obj."+f.GoFieldName, writeValue(f.TypeReference, "v", "&f.Selection")
	switch {
	case f.IsVariable():
	case f.MethodHasContext:
		read += "(w.Context())"
	default:
		read += "()"
	}
	if f.IsVariable() || f.NoErr {
		return fmt.Sprintf("v := %s\nreturn %s", read, write)
	}
	return fmt.Sprintf("v, err := %s\nreturn w.Check(err) && %s", read, write)
}

// scalarWriters names the Writer's method for each pair of a scalar and its Go type.
var scalarWriters = map[string]string{"ID string": "String", "String string": "String", "Int int": "Int", "Boolean bool": "Boolean"}

// writeValue is an expression that writes the Go value v, and is false for a null.
func writeValue(t *config.TypeReference, v, selection string) string {
	guard, pointee, pointer, goType := "", v, "&"+v, t.GO
	if t.IsPtr() {
		guard, pointee, pointer, goType = v+" != nil && ", "*"+v, v, t.Elem().GO
	}
	switch method := scalarWriters[t.Definition.Name+" "+goType.String()]; {
	case t.IsSlice():
		if !t.GQL.NonNull {
			guard = v + " != nil && "
		}
		item := writeValue(t.Elem(), "v", selection)
		return fmt.Sprintf("%sw.List(len(%s), %t, func(i int) bool {\nv := %s[i]\nreturn %s\n})", guard, v, t.GQL.Elem.NonNull, v, item)
	case t.Definition.IsAbstractType():
		return fmt.Sprintf("%sec.write%s(w, %s, %s)", guard, t.Definition.Name, selection, pointee)
	case t.Definition.Kind == ast.Object:
		return fmt.Sprintf("%sec.write%s(w, %s, %s)", guard, t.Definition.Name, selection, pointer)
	case method != "":
		return fmt.Sprintf("%sw.%s(%s)", guard, method, pointee)
	default:
		return fmt.Sprintf("%sw.Marshaled(ec.%s(w.Context(), nil, %s))", guard, t.MarshalFunc(), v)
	}
}
