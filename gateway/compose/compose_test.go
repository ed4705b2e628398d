package compose_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/gateway/compose"
)

var subgraphs = []compose.Subgraph{
	{Name: "a", SDL: `
		extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key"])
		scalar Date
		type Mutation { write: Post @provides(fields: "title") }
		type Post @key(fields: "id", resolvable: false) { id: ID!, title: String @external }`},
	{Name: "b", SDL: `
		"A day." scalar Date
		type Query { post(on: Date, first: Int! = 3): Post @deprecated(reason: "old") }
		type Post @key(fields: "id") @entityResolver(multi: true) { id: ID!, "The heading." title: String }
		extend type Post { day: Date @goField(forceResolver: true) }`},
}

func TestPublicSchemaKeepsDescriptionsAndDropsFederation(t *testing.T) {
	super, err := compose.Compose(subgraphs)
	require.NoError(t, err)

	assert.Equal(t, `type Query {
  post(on: Date, first: Int! = 3): Post @deprecated(reason: "old")
}

type Mutation {
  write: Post
}

type Post {
  id: ID!
  """
  The heading.
  """
  title: String
  day: Date
}

"""
A day.
"""
scalar Date
`, super.SDL)
}

func TestSharesSayWhatEachSubgraphOwns(t *testing.T) {
	super, err := compose.Compose(subgraphs)
	require.NoError(t, err)

	assert.Equal(t, map[string][]string{"Post": {"id"}}, super.Keys)
	assert.Equal(t, []compose.Share{
		{Type: "Mutation", Fields: []string{"write"}, Provides: map[string]string{"write": "title"}},
		{Type: "Post", Key: []string{"id"}, Fields: []string{"id"}, External: []string{"title"}, Provides: map[string]string{}},
	}, super.Shares["a"])
}

func TestCheckedInSchemaIsCurrentInAnyOrderOfSubgraphs(t *testing.T) {
	checkedIn, err := os.ReadFile("../../schema.graphqls")
	require.NoError(t, err)
	_, want, _ := strings.Cut(string(checkedIn), "DO NOT EDIT.\n\n")
	loaded, err := compose.Load(os.DirFS("../.."))
	require.NoError(t, err)
	slices.Reverse(loaded)

	super, err := compose.Compose(loaded)

	require.NoError(t, err)
	assert.Equal(t, want, super.SDL, "run go generate ./gateway/compose")
}

func TestWhatCannotBeRunIsRefusedByName(t *testing.T) {
	const base = `
		type Query { post: Post }
		enum Role { A, B }
		type Post @key(fields: "id") { id: ID!, title(short: Boolean): String, page: Page }
		type Page @shareable { next: Int }`
	for sdl, want := range map[string]string{
		`type {`:                                        "subgraph b",
		`type Query { post: Post }`:                     "Query.post is answered by a and b, so each must mark it @shareable",
		`type Query { other: Missing }`:                 "Undefined type Missing",
		`enum Role { A }`:                               "Role is ENUM[A B] in a, but ENUM[A] in b",
		`type Post { likes: Int }`:                      "Post is OBJECT[id] in a, but OBJECT[] in b",
		`type Page @shareable { next: Int, last: Int }`: "Page is no entity",
		`type Post @key(fields: "id") { id: ID }`:       "Post.id is ID in b, but ID! elsewhere",
		`type Post @key(fields: "id") { id: ID!, title: String @external }`:      "Post.title is String in b",
		`type Post @key(fields: "id") { id: ID!, n: Int @external }`:             "Post.n is @external wherever it is declared",
		`type Post @key(fields: "id") { id: ID!, n: Int @requires(fields: "x")}`: "@requires is not supported",
		`type Post @key(fields: "page { next }") { page: Page }`:                 "@key must list the type's own plain fields",
	} {
		_, err := compose.Compose([]compose.Subgraph{{Name: "a", SDL: base}, {Name: "b", SDL: sdl}})
		assert.ErrorContains(t, err, want, sdl)
	}
}

func TestSubgraphsMustAgreeOnInterfacesAndUnions(t *testing.T) {
	const (
		post = ` type Post @key(fields: "id") { id: ID! } `
		base = `type Query { node: Node } interface Node { id: ID! } union Any = Post | User
			type Post implements Node @key(fields: "id") { id: ID! } type User implements Node { id: ID! }`
	)
	for sdl, want := range map[string]string{
		post + `union Any = Post`: "Any is UNION[Post User] in a, but UNION[Post] in b",
		post + `interface Node { id: ID! } extend type Post implements Node`: "Node is INTERFACE[Post User id] in a, but INTERFACE[Post id] in b",
		`interface Keyed @key(fields: "id") { id: ID! }`:                     "@key on an interface is not supported",
	} {
		_, err := compose.Compose([]compose.Subgraph{{Name: "a", SDL: base}, {Name: "b", SDL: sdl}})
		assert.ErrorContains(t, err, want, sdl)
	}
}

func TestDirectiveThatWouldHaveNoEffectIsRefused(t *testing.T) {
	const base = `type Query { page(first: Int, text: String): Page @shareable @listSize(assumedSize: 3) } type Page @shareable { nodes: [Page], next: Int }`
	for sdl, want := range map[string]string{
		`type Query { a(first: Int): [Int] @listSize(slicingArguments: ["last"]) }`:                "Query.a in b: @listSize names last, which is no Int or list argument",
		`type Query { a(first: ID): [Int] @listSize(slicingArguments: "first") }`:                  "@listSize names first, which is no Int or list argument",
		`type Query { a: Page @listSize(sizedFields: ["next"]) }`:                                  "@listSize names next, which is no list of Page",
		`type Other { a: Int @rateLimit(name: "x") }`:                                              "@rateLimit is only for the root fields",
		`type Mutation { a(n: Int): Int @rateLimit(name: "x", perArgument: "n") }`:                 "must name a String argument",
		`type Other { a: Int @hashesPassword }`:                                                    "@hashesPassword is only for root fields",
		`type Query { page(first: Int, text: String): Page @shareable @listSize(assumedSize: 4) }`: "another subgraph gives it other directives",
	} {
		_, err := compose.Compose([]compose.Subgraph{{Name: "a", SDL: base}, {Name: "b", SDL: sdl}})
		assert.ErrorContains(t, err, want, sdl)
	}
}
