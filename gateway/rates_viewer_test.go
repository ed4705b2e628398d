package gateway_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/viewer"
	"madang/gateway"
	"madang/gateway/compose"
	"madang/gateway/internal/subgraphtest"
	"madang/internal/clock"
	"madang/internal/ids"
)

func TestRatesCanSpareStaffAndHoldOnlyOnAMembersFirstDay(t *testing.T) {
	kitchen := []compose.Subgraph{{Name: "kitchen", SDL: `
		directive @rateLimit(name: String!, exceptStaff: Boolean, firstDay: Boolean) repeatable on FIELD_DEFINITION
		type Query { open: Boolean }
		type Mutation {
			sweep: Int @rateLimit(name: "mutations", exceptStaff: true)
			bake: Int @rateLimit(name: "trials", firstDay: true) @rateLimit(name: "loaves")
		}`}}
	site, now := subgraphtest.Start(t, kitchen), clock.NewManual(time.Now())
	e := newEdge(t, flags(t, "--rate-mutations=2/24h"), func(c *gateway.Config) {
		c.Subgraphs, c.Transport, c.Now = kitchen, site.Transport, now.Now
		c.Rates = []gateway.Rate{perDay("trials", 1), perDay("loaves", 3)}
	})
	admitted := func(field string) (count int) {
		for count < 5 && len(e.post("ann", "mutation { "+field+" }").Errors) == 0 {
			count++
		}
		return count
	}

	for _, c := range []struct {
		role          viewer.Role
		age           time.Duration
		sweeps, bakes int
	}{
		{viewer.Member, 24*time.Hour - time.Second, 2, 1},
		{viewer.Member, 24 * time.Hour, 2, 3},
		{viewer.Moderator, time.Minute, 5, 3},
	} {
		e.change(viewer.Viewer{User: ids.FirstAt(now.Now().Add(-c.age)), Role: c.role}, nil)
		assert.Equal(t, []int{c.sweeps, c.bakes}, []int{admitted("sweep"), admitted("bake")}, c)
	}
}
