package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/internal/batch"
	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/jsontree"
	"madang/internal/panics"
	"madang/internal/rpc/peers"
)

// answer is what a subgraph said, with its errors made fit for a client.
type answer struct {
	// slots holds the entities that were asked for, or the root object. Any of them may be nil.
	slots  []*jsontree.Value
	errors gqlerror.List
	size   int
	// arena holds the slots. It is nil if they need no release.
	arena *jsontree.Arena
}

// send makes a call. If there is no usable answer, it makes one up that says so.
func (e *Engine) send(ctx context.Context, header http.Header, c *call) answer {
	a, err := panics.CatchResult(func() (answer, error) {
		body, err := e.exchange(ctx, header, c)
		if err != nil {
			return e.outage(ctx, c, err), nil
		}
		arena := jsontree.NewArena()
		a := e.readAnswer(ctx, c, arena, body)
		a.arena = arena
		return a, nil
	})
	if err != nil {
		return e.failure(ctx, c, err)
	}
	return a
}

func (e *Engine) exchange(ctx context.Context, header http.Header, c *call) (string, error) {
	response, err := e.post(ctx, header, c, acceptJSON)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if _, inMemory := response.Body.(budget.Text); !inMemory {
		defer closeWith(ctx, response)()
	}
	return budget.ReadText(ctx, response, e.config.MaxResponseBytes)
}

// closeWith has the end of ctx close a body, which frees a blocked reader.
func closeWith(ctx context.Context, response *http.Response) (stop func() bool) {
	body := response.Body // A subscription keeps this, and not the rest of the response.
	return context.AfterFunc(ctx, func() { _ = body.Close() })
}

// Requests share these, and nothing changes them.
var (
	acceptJSON   = []string{"application/json"}
	acceptEvents = []string{"text/event-stream"}
)

func (e *Engine) post(ctx context.Context, header http.Header, c *call, accept []string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.subgraph+"/graphql", bytes.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	request.Header["Content-Type"], request.Header["Accept"] = acceptJSON, accept
	if !c.mutates {
		peers.Repeatable(request)
	}
	response, err := e.config.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("status %d", response.StatusCode)
	}
	return response, nil
}

func (e *Engine) readAnswer(ctx context.Context, c *call, arena *jsontree.Arena, body string) answer {
	parsed, err := arena.Parse(body)
	if err != nil {
		return e.outage(ctx, c, errors.New("the answer is not JSON"))
	}
	a := answer{size: len(body)}
	if raw := parsed.Get("errors"); raw != nil {
		if err := json.Unmarshal(raw.AppendTo(nil), &a.errors); err != nil || slices.Contains(a.errors, nil) {
			return e.outage(ctx, c, errors.New("the answer's errors are malformed"))
		}
	}
	for i, err := range a.errors {
		a.errors[i] = e.vet(ctx, c.subgraph, err)
	}

	if c.entity != "" {
		a.slots = batch.Map(parsed.Get("data").Get(entitiesField).Items(), func(item jsontree.Member) *jsontree.Value { return item.Value })
	} else if data := parsed.Get("data"); !isNull(data) {
		a.slots = []*jsontree.Value{data}
	}
	switch {
	case len(a.slots) == len(c.targets):
		return a
	case len(a.slots) == 0 && len(a.errors) > 0:
		a.slots = make([]*jsontree.Value, len(c.targets))
		return a
	default:
		return e.outage(ctx, c, fmt.Errorf("the answer holds %d objects, not %d", len(a.slots), len(c.targets)))
	}
}

func (e *Engine) outage(ctx context.Context, c *call, cause error) answer {
	if errors.Is(cause, budget.ErrTooLong) {
		return e.failure(ctx, c, tooLarge(e.config.MaxResponseBytes))
	}
	return e.failure(ctx, c, cmp.Or(budget.Err(ctx), fault.Outage("the "+c.subgraph+" service", cause)))
}

func (e *Engine) failure(ctx context.Context, c *call, err error) answer {
	return answer{slots: make([]*jsontree.Value, len(c.targets)), errors: gqlerror.List{e.report(ctx, err)}}
}
