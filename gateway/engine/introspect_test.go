package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFullIntrospectionDescribesThePublicSchemaOnly(t *testing.T) {
	r := newForum(t)

	response := r.run(introspection.Query)

	require.Empty(t, response.Errors)
	type named struct{ Name string }
	var data struct {
		Schema struct{ Types, Directives []named } `json:"__schema"`
	}
	require.NoError(t, json.Unmarshal(response.Data, &data))
	assert.Subset(t, data.Schema.Types, []named{{"Article"}, {"Edit"}, {"Role"}, {"Subscription"}, {"__Type"}})
	assert.ElementsMatch(t, []named{{"skip"}, {"include"}, {"deprecated"}, {"specifiedBy"}, {"oneOf"}}, data.Schema.Directives)
	assert.NotRegexp(t, `_entities|_service|_Any`, string(response.Data))
	assert.Empty(t, r.asked())
}

func TestIntrospectionTakesAliasesAndMixesWithOtherFields(t *testing.T) {
	expect(t, newForum(t).run(`{
		root: __typename
		user: __type(name: "User") { kind: name name: kind description __typename enumValues { name } }
		article(id: 1) { __typename title }
		role: __type(name: "Role") { fields { name } now: enumValues { name } ever: enumValues(includeDeprecated: true) { deprecationReason } }
		none: __type(name: "Nothing") { name }
		__schema { queryType { name } }
	}`), `{"root":"Query",`+
		`"user":{"kind":"User","name":"OBJECT","description":"Someone who has signed up.","__typename":"__Type","enumValues":null},`+
		`"article":{"__typename":"Article","title":"title of 1"},`+
		`"role":{"fields":null,"now":[{"name":"MEMBER"}],"ever":[{"deprecationReason":null},{"deprecationReason":"ask the owner"}]},`+
		`"none":null,"__schema":{"queryType":{"name":"Query"}}}`)
}
