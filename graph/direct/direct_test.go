package direct_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/graph/direct"
	"madang/internal/jsontree"
)

var schema = gqlparser.MustLoadSchema(&ast.Source{Input: `type Query {
	short: String!  long: String!  fails: Int  panics: Int  mustNotFail: Int!  missing: Int!  resolved: Int
	child: Query  children: [Query]!  required: [Query!]
}`})

var long = strings.Repeat("a \"long\" line\n", 500)

// write is what the generator would make of the schema.
func write(w *direct.Writer, s *direct.Selection) bool {
	return w.Object(s, []string{"Query"}, func(f *direct.Field) bool {
		switch f.Name {
		case "short":
			return w.String("마당 \"\\\x01")
		case "long":
			return w.String(long)
		case "fails", "mustNotFail":
			return w.Check(errors.New("failed"))
		case "panics":
			panic("a bug")
		case "child":
			return write(w, &f.Selection)
		case "children", "required":
			return w.List(2, f.Name == "required", func(int) bool { return write(w, &f.Selection) })
		}
		return false
	})
}

// answer returns no data if the query is left to gqlgen.
func answer(t *testing.T, query string) (data string, errs []string) {
	document, invalid := gqlparser.LoadQueryWithRules(schema, query, nil)
	require.Empty(t, invalid)
	recovered := func(_ context.Context, cause any) error { return fmt.Errorf("%v", cause) }
	ctx := graphql.WithOperationContext(t.Context(), &graphql.OperationContext{Doc: document, RecoverFunc: recovered})
	ctx = graphql.WithResponseContext(ctx, graphql.DefaultErrorPresenter, recovered)
	isPlain := func(_, field string) bool { return field != "resolved" }
	var written strings.Builder
	if value := direct.Write(ctx, isPlain, document.Operations[0].SelectionSet, write); value != nil {
		value.MarshalGQL(&written)
	}
	for _, err := range graphql.GetErrors(ctx) {
		errs = append(errs, err.Path.String()+": "+err.Message)
	}
	return written.String(), errs
}

func TestErrorNullsTheNearestPlaceThatMayBeNull(t *testing.T) {
	for query, wanted := range map[string]struct {
		data string
		errs []string
	}{
		`{ a: fails panics __typename }`:          {`{"a":null,"panics":null,"__typename":"Query"}`, []string{"a: failed", "panics: a bug"}},
		`{ child { long mustNotFail fails } }`:    {`{"child":null}`, []string{"child.mustNotFail: failed", "child.fails: failed"}},
		`{ children { mustNotFail } }`:            {`{"children":[null,null]}`, []string{"children[0].mustNotFail: failed", "children[1].mustNotFail: failed"}},
		`{ required { mustNotFail } __typename }`: {`{"required":null,"__typename":"Query"}`, []string{"required[0].mustNotFail: failed", "required[1].mustNotFail: failed"}},
		`{ missing }`: {`null`, []string{"missing: a field that cannot be null has no value"}},
	} {
		data, errs := answer(t, query)
		assert.Equal(t, wanted.data, data, query)
		assert.Equal(t, wanted.errs, errs, query)
	}
}

func TestStringsOfAnyLengthKeepTheirPlaces(t *testing.T) {
	data, _ := answer(t, `{ long child { long mustNotFail } ...more } fragment more on Query { short again: long skipped: long @skip(if: true) }`)
	wanted, err := json.Marshal(map[string]any{"long": long, "child": nil, "short": "마당 \"\\\x01", "again": long})
	require.NoError(t, err)
	assert.JSONEq(t, string(wanted), data)
}

func TestSelectionThatIsNotAllPlainIsLeftToGqlgen(t *testing.T) {
	for _, query := range []string{
		`{ fails children { ...deep } } fragment deep on Query { child { resolved } }`,
		`{ fails ... @defer { short } }`,
	} {
		data, errs := answer(t, query)
		assert.Empty(t, data, query)
		assert.Empty(t, errs, "nothing was read")
	}
}

func FuzzBatchHoldsWhatJSONDoes(f *testing.F) {
	const user = `{"__typename":"User","id":"u_1"}`
	for _, list := range []string{
		`[]`, `[` + user + `]`, `[` + user + `,` + user + `]`, `[` + user + `,]`, `[` + user + `, ` + user + `]`, `[` + user,
		`[` + user + `,{"__typename":"Board","id":"b_1"}]`, `[{"__typename":"User","id":"u\u005f1"}]`, `[{"__typename":"User","id":1}]`,
		`[{"__typename":"User","id":"u_1","more":1}]`, "[{\"__typename\":\"User\",\"id\":\"\xff\"}]", `[{"batch":{}}]`,
	} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		value, length := direct.ReadBatch("representations", list)
		if length == 0 {
			assert.NotEqual(t, `[`+user+`,`+user+`]`, list, "the usual spelling is a batch")
			return
		}
		wanted, err := jsontree.Decode(list[:length], nil)
		require.NoError(t, err)
		var got []any
		for _, representation := range direct.BatchIn([]map[string]any{value.([]any)[0].(map[string]any)}).Representations() {
			got = append(got, representation)
		}
		assert.Equal(t, wanted, got)
	})
}
