package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/viewer"
	"madang/internal/batch"
)

func TestLanguagesReachSubgraphsExceptInAGuestsQuery(t *testing.T) {
	e := newEdge(t)
	for _, token := range []string{"ann", ""} {
		for _, operation := range []string{`{ siteName }`, `mutation { echo }`} {
			e.send(http.MethodPost, "", request(t, operation), "Authorization: Bearer "+token, "Accept-Language: ko,en,ja,fr,de")
		}
	}

	const firstFour = "ko,en,ja,fr"
	assert.Equal(t, []string{firstFour, firstFour, "", firstFour}, batch.Map(e.viewers(), func(v viewer.Viewer) string { return v.Languages }))
}
