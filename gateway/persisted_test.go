package gateway_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func hashed(query string) Map {
	return Map{"persistedQuery": Map{"version": 1, "sha256Hash": fmt.Sprintf("%x", sha256.Sum256([]byte(query)))}}
}

func (e *edge) persist(query string) {
	e.t.Helper()
	body, err := json.Marshal(Map{"query": query, "extensions": hashed(query)})
	require.NoError(e.t, err)
	_, r := e.send(http.MethodPost, "", string(body))
	require.Empty(e.t, r.Errors)
}

func (e *edge) getByHash(query string) (int, reply) {
	e.t.Helper()
	extensions, err := json.Marshal(hashed(query))
	require.NoError(e.t, err)
	return e.send(http.MethodGet, "?extensions="+url.QueryEscape(string(extensions)), "")
}

func TestPersistedQueryRunsByItsHashOnceItIsKnown(t *testing.T) {
	const query = `{ siteName }`
	e := newEdge(t)
	e.expectRefusal(Map{"query": `{ viewer { id } }`, "extensions": hashed(query)}, "BAD_USER_INPUT", "sha256Hash")
	e.expectRefusal(Map{"extensions": Map{"persistedQuery": Map{"version": 2}}}, "BAD_USER_INPUT", "version 1")
	e.expectRefusal(Map{"extensions": hashed(query)}, "PERSISTED_QUERY_NOT_FOUND", "PersistedQueryNotFound")
	e.expectNobodyCalled()

	e.persist(query)

	replies := e.everyWay(Map{"extensions": hashed(query)})
	_, replies["GET"] = e.getByHash(query)
	for transport, r := range replies {
		assert.Equal(t, `{"siteName":"siteName of "}`, r.String(), transport)
	}
}

func TestPersistedMutationDoesNotRunByGet(t *testing.T) {
	e := newEdge(t)
	e.persist(`mutation { signOut }`)

	status, _ := e.getByHash(`mutation { signOut }`)

	assert.Equal(t, http.StatusMethodNotAllowed, status)
	assert.Len(t, e.Requests(), 1)
}

func TestPersistedQueriesAreBoundedInBytes(t *testing.T) {
	e := newEdge(t)
	long := func(i int) string { return "{ __typename }" + strings.Repeat(" ", 60_000+i) }
	for i := range 150 {
		e.persist(long(i))
	}

	_, oldest := e.getByHash(long(0))
	_, newest := e.getByHash(long(149))

	assert.Equal(t, "PERSISTED_QUERY_NOT_FOUND", oldest.String())
	assert.Empty(t, newest.Errors)
}
