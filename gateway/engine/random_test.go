package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/gateway/compose"
	"madang/gateway/internal/subgraphtest"
)

// The reference is one server that holds the whole schema, and so needs no plan.
func TestRandomOperationsOnTheRealSchemasMatchOneWholeServer(t *testing.T) {
	subgraphs, err := compose.Load(os.DirFS("../.."))
	require.NoError(t, err)
	super, err := compose.Compose(subgraphs)
	require.NoError(t, err)
	federated := newRig(t, subgraphs)
	whole := subgraphtest.Start(t, []compose.Subgraph{{Name: "whole", SDL: super.SDL}})

	for seed := range uint64(200) {
		g := generator{schema: super.Schema, Rand: rand.New(rand.NewPCG(seed, 0))}
		query := "query " + g.selections(super.Schema.Query, 4)
		if seed%2 == 1 {
			query = "mutation " + g.selections(super.Schema.Mutation, 4)
		}
		response := federated.run(query)
		require.Empty(t, response.Errors, query)
		require.JSONEq(t, askDirectly(t, whole, query), `{"data":`+string(response.Data)+`}`, query)
	}
}

func askDirectly(t *testing.T, site *subgraphtest.Site, query string) string {
	t.Helper()
	body, err := json.Marshal(Map{"query": query})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://whole/graphql", bytes.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := site.Transport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(answer)
}

type generator struct {
	*rand.Rand
	schema  *ast.Schema
	aliases int
}

func (g *generator) selections(on *ast.Definition, depth int) string {
	var parts []string
	for range 1 + g.IntN(4) {
		field := on.Fields[g.IntN(len(on.Fields))]
		// Objects are where the subgraphs meet, so they get a second chance.
		if g.schema.Types[field.Type.Name()].IsLeafType() {
			field = on.Fields[g.IntN(len(on.Fields))]
		}
		part := g.field(field, depth)
		switch g.IntN(10) {
		case 0:
			part = fmt.Sprintf("... on %s { %s }", on.Name, part)
		case 1:
			part = fmt.Sprintf("... @skip(if: %t) { %s }", g.IntN(2) == 0, part)
		}
		parts = append(parts, part)
	}
	return "{ " + strings.Join(parts, " ") + " }"
}

func (g *generator) field(field *ast.FieldDefinition, depth int) string {
	result := g.schema.Types[field.Type.Name()]
	if strings.HasPrefix(field.Name, "__") || (depth == 0 && !result.IsLeafType()) {
		return "__typename"
	}
	var arguments []string
	for _, argument := range field.Arguments {
		if (argument.Type.NonNull && argument.DefaultValue == nil) || g.IntN(3) == 0 {
			arguments = append(arguments, argument.Name+": "+g.value(argument.Type))
		}
	}
	text := field.Name
	if arguments != nil {
		text += "(" + strings.Join(arguments, ", ") + ")"
	}
	if arguments != nil || g.IntN(4) == 0 {
		g.aliases++
		text = fmt.Sprintf("a%d: %s", g.aliases, text)
	}
	if !result.IsLeafType() {
		text += " " + g.selections(result, depth-1)
	}
	return text
}

func (g *generator) value(t *ast.Type) string {
	switch definition := g.schema.Types[t.Name()]; {
	case t.Elem != nil:
		return "[" + g.value(t.Elem) + "]"
	case definition.Kind == ast.InputObject:
		var fields []string
		for _, field := range definition.Fields {
			if field.Type.NonNull || g.IntN(2) == 0 {
				fields = append(fields, field.Name+": "+g.value(field.Type))
			}
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case definition.Kind == ast.Enum:
		return definition.EnumValues[0].Name
	case definition.Name == "Int":
		return fmt.Sprint(g.IntN(5))
	case definition.Name == "Boolean":
		return "true"
	default:
		return fmt.Sprintf(`"%d"`, g.IntN(5))
	}
}
