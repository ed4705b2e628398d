package site

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/internal/rpc"
)

// Ask runs an operation on one subgraph as any viewer, with no session and no limit. It is for the
// operator's own commands.
func (s *Site) Ask(ctx context.Context, subgraph string, by viewer.Viewer, query string, variables map[string]any, data any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	return s.Post(ctx, subgraph, "/graphql", by, "application/json", body, &struct{ Data any }{data})
}

// Post is Ask for any of a subgraph's routes that answers with JSON.
func (s *Site) Post(ctx context.Context, subgraph, path string, by viewer.Viewer, contentType string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+subgraph+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	proof, err := by.Sign(s.key)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set(viewer.Header, proof)
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	var refusal struct{ Errors []struct{ Message string } }
	if err := cmp.Or(err, json.Unmarshal(text, &refusal)); err != nil {
		return err
	}
	if len(refusal.Errors) > 0 {
		return fmt.Errorf("%s: %s", subgraph, refusal.Errors[0].Message)
	}
	return json.Unmarshal(text, answer)
}

// IsUnused reports whether the site holds only what its first start made.
func (s *Site) IsUnused(ctx context.Context) (bool, error) {
	for _, subgraph := range []string{"account", "article"} {
		if unused, err := call.IsUnused(subgraph).Do(ctx, rpc.NewClient(s.transport, s.key), struct{}{}); !unused {
			return false, err
		}
	}
	return true, nil
}
