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
	"sync"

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
}

// buffers receive answers.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

const maxPooledBytes = 256 << 10

// send makes a call. If there is no usable answer, it makes one up that says so.
func (e *Engine) send(ctx context.Context, header http.Header, c *call) answer {
	a, err := panics.CatchResult(func() (answer, error) {
		received := buffers.Get().(*[]byte)
		body, err := e.exchange(ctx, header, c, (*received)[:0])
		if cap(body) <= maxPooledBytes {
			*received = body
			defer buffers.Put(received)
		}
		if err != nil {
			return e.outage(ctx, c, err), nil
		}
		return e.readAnswer(ctx, c, body), nil
	})
	if err != nil {
		return e.failure(ctx, c, err)
	}
	return a
}

func (e *Engine) exchange(ctx context.Context, header http.Header, c *call, buffer []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, e.config.FetchTimeout)
	defer cancel()
	response, hangUp, err := e.post(ctx, header, c, "application/json") //nolint:bodyclose // hangUp closes it.
	if err != nil {
		return buffer, err
	}
	defer hangUp()
	return budget.ReadResponse(ctx, response, buffer, e.config.MaxResponseBytes)
}

// post returns a subgraph's answer. The end of ctx closes its body, which also frees a blocked
// reader, so the caller must cancel ctx. hangUp closes it sooner, and saves the goroutine that would.
func (e *Engine) post(ctx context.Context, header http.Header, c *call, accept string) (_ *http.Response, hangUp func(), _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.subgraph+"/graphql", bytes.NewReader(c.body))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", accept)
	if !c.mutates {
		peers.Repeatable(request)
	}
	response, err := e.config.Transport.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("status %d", response.StatusCode)
	}
	return response, func() {
		if stop() {
			_ = response.Body.Close()
		}
	}, nil
}

func (e *Engine) readAnswer(ctx context.Context, c *call, body []byte) answer {
	// The answer points into a copy of the body.
	if err := budget.Spend(ctx, len(body)); err != nil {
		return e.failure(ctx, c, err)
	}
	parsed, err := jsontree.Parse(string(body))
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
