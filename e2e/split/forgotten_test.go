package split

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

// A URL alone in --peers stands for a later subgraph too, though the process there does not run it.
func TestSubgraphThatItsPeerDoesNotRunIsLoudAndFailsAlone(t *testing.T) {
	f := fleet.New(t, teststores.New(t))
	rest, gateway := f.Copies("account")[0], f.Copies("gateway")[0]
	line := []string{"serve"}
	for _, subgraph := range subgraphs {
		line = append(line, subgraph.Name)
	}
	address := fleet.FreeAddress(t)
	f.Variables = append(f.Variables, "MADANG_PEERS=http://"+address)
	rest.LaunchWith(append(slices.DeleteFunc(line, func(name string) bool { return name == "hot" }), "--private-listen", address)...)
	gateway.Launch()

	st.Eventually(t, func(t *assert.CollectT) {
		_, answer := gateway.Get("8080", "/readyz")
		assert.Equal(t, "failing: subgraph hot\n", answer)
		assert.Regexp(t, "ERROR.*may have been forgotten.* subgraph=hot", gateway.Log())
	})
	admin := f.Front(0).Admin()
	admin.Ask(st.Like, st.Vars{"id": admin.Post(f.Front(0).General(), "hello")})
	st.Eventually(t, func(t *assert.CollectT) {
		answer := admin.Send(`{ hotArticles { nodes { score } } homeTimeline { nodes { likeCount } } }`, nil)
		assert.JSONEq(t, `{"hotArticles": null, "homeTimeline": {"nodes": [{"likeCount": 1}]}}`, answer.Get("data").Raw)
		assert.Equal(t, `["UNAVAILABLE"]`, answer.Get("errors.#.extensions.code").Raw)
	})
}
