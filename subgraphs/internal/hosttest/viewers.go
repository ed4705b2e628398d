package hosttest

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/rpc/forwarded"
)

// User is a viewer who sends operations to the subgraph, as the gateway would for them.
type User struct {
	*apitest.Client
	// Viewer may be changed between operations, to ban the user, say.
	viewer.Viewer
	// ID is the user's public ID.
	ID string
}

// Guest is signed out.
func (h *Host) Guest() *User { return h.As(viewer.Viewer{}) }

// Member is a new user.
func (h *Host) Member() *User { return h.WithRole(viewer.Member) }

// WithRole is a new user of that role.
func (h *Host) WithRole(role viewer.Role) *User {
	return h.As(viewer.Viewer{User: h.NewID(), Role: role})
}

// As is any viewer.
func (h *Host) As(v viewer.Viewer) *User {
	user := &User{Viewer: v, ID: graph.UserID(v.User)}
	user.Client = h.Client(func() viewer.Viewer { return user.Viewer })
	return user
}

// Client sends each operation as the viewer whom identify names at that moment.
func (h *Host) Client(identify func() viewer.Viewer) *apitest.Client {
	url := "http://" + h.name + "/graphql"
	return apitest.NewClient(h.t, &http.Client{Transport: &h.transport}, func() (string, http.Header) {
		proof, err := identify().Sign(key)
		assert.NoError(h.t, err)
		return url, http.Header{viewer.Header: {proof}}
	})
}

// Fetch sends a request to one of the subgraph's routes, as the gateway would for the viewer. It needs only a path.
func (h *Host) Fetch(by viewer.Viewer, request *http.Request) *httptest.ResponseRecorder {
	h.t.Helper()
	proof, err := by.Sign(key)
	require.NoError(h.t, err)
	request = request.Clone(h.t.Context())
	request.Header.Set(viewer.Header, proof)
	request.URL.Host, request.URL.Path = h.name, forwarded.Prefix+request.URL.Path
	response, err := h.transport.RoundTrip(request)
	require.NoError(h.t, err)
	defer response.Body.Close()
	answer := httptest.NewRecorder()
	maps.Copy(answer.Header(), response.Header)
	answer.WriteHeader(response.StatusCode)
	_, err = io.Copy(answer, response.Body)
	assert.NoError(h.t, err)
	return answer
}

// Entity reads the subgraph's own fields of an entity.
func (u *User) Entity(typename, id, fields string) gjson.Result {
	return u.Ask(EntityQuery(typename, fields, id), nil).Get("_entities.0")
}

// EntityQuery is the query by which a gateway reads fields of entities. The fields may use $after.
func EntityQuery(typename, fields string, ids ...string) string {
	variables := ""
	if strings.Contains(fields, "$after") {
		variables = "($after: String)"
	}
	keys := batch.Map(ids, func(id string) string { return fmt.Sprintf("{__typename: %q, id: %q}", typename, id) })
	return fmt.Sprintf("query%s { _entities(representations: %s) { ... on %s { %s } } }", variables, keys, typename, fields)
}
