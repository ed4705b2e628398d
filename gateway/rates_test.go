package gateway_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/gateway"
	"madang/gateway/compose"
	"madang/gateway/internal/subgraphtest"
	"madang/gateway/ratelimit"
)

func perDay(name string, count int) gateway.Rate {
	return gateway.Rate{Name: name, Problem: "too many " + name, Limit: ratelimit.Rate{Count: count, Period: 24 * time.Hour}}
}

// ampleRates has each rate that the subgraphs name, and none of them runs out.
func ampleRates(t testing.TB, subgraphs []compose.Subgraph) (rates []gateway.Rate) {
	t.Helper()
	super, err := compose.Compose(subgraphs)
	require.NoError(t, err)
	for _, policy := range super.Policies {
		for _, directive := range policy.RateLimits {
			rates = append(rates, perDay(directive.Name, 1e9))
		}
	}
	return rates
}

var bakery = []compose.Subgraph{{Name: "bakery", SDL: `
	directive @rateLimit(name: String!, perAddress: Boolean, perArgument: String) repeatable on FIELD_DEFINITION
	type Query { open: Boolean }
	type Mutation {
		bake: Int @rateLimit(name: "loaves")
		toast: Int @rateLimit(name: "loaves")
		taste: Int @rateLimit(name: "samples", perAddress: true)
		order(cake: String): Int @rateLimit(name: "orders", perArgument: "cake")
		sweep: Int
	}`}}

// openBakery returns a way to send a mutation, which gives the message of its error, if any.
func openBakery(t *testing.T) func(token string, address int, field string) string {
	site := subgraphtest.Start(t, bakery)
	e := newEdge(t, flags(t, "--rate-mutations=1/24h"), func(c *gateway.Config) {
		c.Subgraphs, c.Transport = bakery, site.Transport
		c.Rates = []gateway.Rate{perDay("loaves", 2), perDay("samples", 1), perDay("orders", 2)}
	})
	return func(token string, address int, field string) string {
		_, r := e.send(http.MethodPost, "", request(t, "mutation { "+field+" }"),
			"Authorization: Bearer "+token, fmt.Sprint("X-Forwarded-For: 192.0.2.", address))
		if len(r.Errors) == 0 {
			return ""
		}
		return r.Errors[0].Message
	}
}

func TestMutationsThatNameOneRateShareTheSendersAllowance(t *testing.T) {
	send := openBakery(t)

	assert.Empty(t, send("ann", 1, "bake"))
	assert.Empty(t, send("ann", 2, "toast"))
	assert.Regexp(t, "too many loaves.*--rate-loaves", send("ann", 3, "bake"))
	assert.Empty(t, send("", 1, "bake"), "a guest has another allowance")
	assert.Empty(t, send("ann", 1, "sweep"), "a mutation without a directive has another rate")
	assert.Contains(t, send("ann", 1, "sweep"), "--rate-mutations")
}

func TestRatePerAddressIgnoresWhoIsSignedIn(t *testing.T) {
	send := openBakery(t)

	assert.Empty(t, send("", 1, "taste"))
	assert.Contains(t, send("ann", 1, "taste"), "--rate-samples")
	assert.Empty(t, send("ann", 2, "taste"))
}

func TestRatePerArgumentGivesOneAddressHalfOfAValuesAllowance(t *testing.T) {
	send := openBakery(t)

	assert.Empty(t, send("", 1, `order(cake: "plum")`))
	assert.Contains(t, send("", 1, `order(cake: "PLUM")`), "--rate-orders")
	assert.Empty(t, send("", 1, `order(cake: "pear")`))
	assert.Empty(t, send("", 2, `order(cake: "Plum")`))
	assert.Contains(t, send("", 3, `order(cake: "plum")`), "--rate-orders")
}

func TestGatewayDoesNotStartWithoutARateThatASchemaNames(t *testing.T) {
	_, err := gateway.New(gateway.Config{
		Subgraphs: bakery, Transport: &http.Transport{}, Key: key, Identify: new(edge).identify, Limits: limits(t),
		Rates: []gateway.Rate{perDay("loaves", 1), perDay("orders", 1)},
	})

	assert.ErrorContains(t, err, `the @rateLimit of taste names "samples"`)
}

func TestQueryFieldDrawsOnItsRateAndAddsItsCost(t *testing.T) {
	library := []compose.Subgraph{{Name: "library", SDL: `
		directive @rateLimit(name: String!) repeatable on FIELD_DEFINITION
		directive @cost(weight: Int!) on FIELD_DEFINITION
		type Query { open: Boolean, find(title: String): Int @rateLimit(name: "finds") @cost(weight: 40) }`}}
	site := subgraphtest.Start(t, library)
	e := newEdge(t, flags(t, "--max-cost=100"), func(c *gateway.Config) {
		c.Subgraphs, c.Transport, c.Rates = library, site.Transport, []gateway.Rate{perDay("finds", 2)}
	})
	refusal := func(token, query string) string {
		_, r := e.send(http.MethodPost, "", request(t, query), "Authorization: Bearer "+token)
		if len(r.Errors) == 0 {
			return ""
		}
		return r.Errors[0].Message
	}

	assert.Contains(t, refusal("ann", `{ a: find(title: "a") b: find(title: "b") c: find(title: "c") }`), "--max-cost")
	assert.Empty(t, refusal("ann", `{ a: find(title: "a") b: find(title: "b") }`))
	assert.Contains(t, refusal("ann", `{ find }`), "--rate-finds", "each use has drawn one")
	assert.Empty(t, refusal("ann", `{ open }`))
	assert.Empty(t, refusal("", `{ find }`), "a guest has another allowance")
}
