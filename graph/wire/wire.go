// Package wire writes GraphQL responses as JSON, for the gateway and for subgraphs.
package wire

import (
	"encoding/json"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Frame returns a response between a prefix and a suffix. It copies the data once and as it is, where
// json.Marshal would scan all of it again and write each < of a body's HTML as six bytes. A refusal
// has no data, and not a null.
func Frame(prefix string, response *graphql.Response, suffix string) []byte {
	return slices.Concat(parts(prefix, response, suffix)...)
}

func parts(prefix string, response *graphql.Response, suffix string) [][]byte {
	if response.Data != nil && len(response.Errors)+len(response.Extensions) == 0 {
		return [][]byte{[]byte(prefix + `{"data":`), response.Data, []byte("}" + suffix)}
	}
	rest, err := json.Marshal(struct {
		Errors     gqlerror.List  `json:"errors,omitempty"`
		Extensions map[string]any `json:"extensions,omitempty"`
	}{response.Errors, response.Extensions})
	if err != nil {
		panic(err) // Extensions hold only strings and numbers.
	}
	if response.Data == nil {
		return [][]byte{[]byte(prefix), rest, []byte(suffix)}
	}
	return [][]byte{[]byte(prefix), rest[:len(rest)-1], []byte(`,"data":`), response.Data, []byte("}" + suffix)}
}

// Event returns a response as a server-sent event of the graphql-sse protocol.
func Event(response *graphql.Response) []byte { return Frame("event: next\ndata: ", response, "\n\n") }

// The other events.
const (
	Comment = ":\n\n"
	// Complete has a data line because a browser's EventSource drops an event without one.
	Complete = "event: complete\ndata:\n\n"
)
