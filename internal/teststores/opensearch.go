package teststores

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// DropIndexes deletes the namespace's indexes from OpenSearch.
func (s Stores) DropIndexes(t testing.TB) {
	request, err := http.NewRequestWithContext(context.WithoutCancel(t.Context()), http.MethodDelete, s.OpenSearch+"/"+s.Namespace+"_*", nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
}
