package engine_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOmittedAndNullInputsStayDistinct(t *testing.T) {
	const (
		inVariable = `mutation($in: Edit!) { edit(input: $in) { __typename } }`
		inLiteral  = `mutation($t: String) { edit(input: {title: $t, notes: [{text: $t}]}) { __typename } }`
	)
	r := newForum(t)
	received := make(chan Map, 1)
	r.Resolve("Mutation.edit", func(_ context.Context, call Call) (any, error) {
		received <- call.Args
		return "1", nil
	})
	for _, c := range []struct{ query, variables, want string }{
		{inVariable, `{"in": {}}`, `{}`},
		{inVariable, `{"in": {"title": null, "tags": []}}`, `{"title": null, "tags": []}`},
		{inVariable, `{"in": {"tags": "one", "notes": {"line": 2, "__typename": "Note"}}}`, `{"tags": ["one"], "notes": [{"line": 2}]}`},
		{inLiteral, `{}`, `{"notes": [{}]}`},
		{inLiteral, `{"t": null}`, `{"title": null, "notes": [{"text": null}]}`},
		{`mutation { edit(input: {title: null, tags: []}) { __typename } }`, `{}`, `{"title": null, "tags": []}`},
		{`mutation { edit(input: {tags: "one"}) { __typename } }`, `{}`, `{"tags": ["one"]}`},
		{`mutation($t: [String!] = []) { edit(input: {tags: $t}) { __typename } }`, `{}`, `{"tags": []}`},
	} {
		require.Empty(t, r.run(c.query, c.variables).Errors)
		assert.JSONEq(t, c.want, toJSON(t, (<-received)["input"]), c)
	}
}

func TestOmittedArgumentIsNotSentAsNull(t *testing.T) {
	r := newForum(t)
	r.Resolve("Mutation.echo", func(_ context.Context, call Call) (any, error) {
		_, given := call.Args["text"]
		return toJSON(t, []any{given, call.Args["times"]}), nil
	})
	const query = `mutation($t: String, $n: Int) { echo(text: $t, times: $n) }`

	expect(t, r.run(query), `{"echo":"[false,1]"}`)
	expect(t, r.run(query, `{"t": null, "n": 2}`), `{"echo":"[true,2]"}`)
}

func TestStringsTravelByteForByte(t *testing.T) {
	r := newForum(t)
	r.Resolve("Mutation.echo", func(_ context.Context, call Call) (any, error) { return call.Args["text"], nil })
	echoed := func(query string, variables ...string) string {
		var data struct{ Echo string }
		response := r.run(query, variables...)
		require.Empty(t, response.Errors)
		require.NoError(t, json.Unmarshal(response.Data, &data))
		return data.Echo
	}

	for _, text := range []string{
		"", "  both ends  ", "a\r\nb\r\n", "👩‍👩‍👧 마당", `"quoted" \ \" \u0041 \`, "\u2028\u2029", "nul\x00 \x1f\x7f",
		"<b>&amp;</b>", "$$0$$ {{ .arguments.text }}", "null", strings.Repeat(`"`, 50_000),
	} {
		assert.Equal(t, text, echoed(`mutation($t: String) { echo(text: $t) }`, toJSON(t, Map{"t": text})))
		assert.Equal(t, text, echoed(`mutation { echo(text: `+toJSON(t, text)+`) }`))
	}
	assert.Equal(t, "😀", echoed(`mutation { echo(text: "\ud83d\ude00") }`))
}

func TestValuesThatValidationLetsThroughAreBadInput(t *testing.T) {
	const query = `mutation($text: String, $times: Int = 1, $as: Role) { signOut echo(text: $text, times: $times, as: $as) }`
	r := newForum(t)
	for variables, field := range map[string]string{
		`{"text": 5}`:           "text",
		`{"times": null}`:       "times",
		`{"times": 4294967296}`: "times",
		`{"times": "5"}`:        "times",
		`{"as": "member"}`:      "as",
	} {
		response := r.run(query, variables)
		expect(t, response, ``, "BAD_USER_INPUT")
		assert.Equal(t, field, response.Errors[0].Extensions["field"])
	}
	assert.Empty(t, r.asked(), "not even the valid first field may run")
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	assert.NoError(t, err)
	return string(encoded)
}
