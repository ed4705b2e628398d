package engine

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"madang/internal/budget"
	"madang/internal/jsontree"
	"madang/internal/stack"
)

// representationBytes is about what one takes.
const representationBytes = 64

// call is a fetch as one request makes it.
type call struct {
	*fetch
	// targets holds the objects that wait for each slot of the answer: for each distinct entity, or
	// for the root.
	targets [][]*jsontree.Value
	body    []byte
	mutates bool
	answer  answer
}

// load runs the plan's waves. It fails only if nobody can vouch for the caller: a fetch that fails
// costs just its own fields.
func (r *result) load(ctx context.Context) error {
	var header http.Header
	for _, wave := range r.step.plan.waves {
		calls := make([]*call, 0, len(wave))
		for _, f := range wave {
			if c := r.newCall(f); len(c.targets) > 0 {
				calls = append(calls, c)
			}
		}
		if len(calls) == 0 {
			continue
		}
		if header == nil {
			var err error
			if header, err = r.engine.config.Vouch(ctx); err != nil {
				return err
			}
		}
		r.engine.sendAll(ctx, header, calls)
		if budget.Err(ctx) != nil {
			return nil // The renderer reports it.
		}
		// Only this goroutine touches the tree, so it needs no lock.
		for _, c := range calls {
			r.absorb(c)
		}
	}
	return nil
}

func (e *Engine) sendAll(ctx context.Context, header http.Header, calls []*call) {
	ctx, cancel := context.WithTimeout(ctx, e.config.FetchTimeout)
	defer cancel()
	var others sync.WaitGroup
	defer others.Wait()
	for _, c := range calls[1:] {
		others.Go(func() {
			stack.Reserve()
			c.answer = e.send(ctx, header, c)
		})
	}
	calls[0].answer = e.send(ctx, header, calls[0])
}

func (r *result) newCall(f *fetch) *call {
	c := &call{fetch: f, mutates: f.entity == "" && r.step.mutates}
	body := append(make([]byte, 0, 2*len(f.query)), `{"query":`...)
	body = append(append(body, f.query...), `,"variables":{`...)
	for _, name := range f.variables {
		body = append(appendKey(body, name), r.step.variables[name]...)
	}
	if f.entity == "" {
		c.targets = [][]*jsontree.Value{{r.root}}
	} else {
		body = append(appendKey(body, representationsVariable), '[')
		body, c.targets = r.represent(body, f)
		body = append(body, ']')
	}
	body = append(body, "}}"...)
	c.body = body
	return c
}

// represent appends each distinct entity at the fetch's path, and returns who waits for each.
func (r *result) represent(body []byte, f *fetch) ([]byte, [][]*jsontree.Value) {
	objects, keys := r.objectsAt(f.path), r.engine.config.Supergraph.Keys[f.entity]
	targets := make([][]*jsontree.Value, 0, len(objects))
	slots := make(map[string]int, len(objects))
	body = slices.Grow(body, len(objects)*representationBytes)
	for i, object := range objects {
		// Beneath an interface or a union, the objects of other types have fetches of their own.
		if typename := typenameOf(object); typename != "" && typename != f.entity {
			continue
		}
		identity := r.identify(object, keys)
		if slot, known := slots[identity]; known {
			targets[slot] = append(targets[slot], object)
		} else if identity != "" {
			slots[identity] = len(targets)
			targets = append(targets, objects[i:i+1:i+1])
			body = appendRepresentation(appendComma(body), f.entity, keys, object)
		}
	}
	return body, targets
}

// identify joins the values of an object's key fields. It is empty if one is missing.
func (r *result) identify(object *jsontree.Value, keys []string) (identity string) {
	for i, name := range keys {
		value := object.Get(name)
		if isNull(value) || r.isLost(value) {
			return ""
		}
		if i > 0 {
			identity += ","
		}
		identity += value.JSON()
	}
	return identity
}

func appendRepresentation(to []byte, entity string, keys []string, object *jsontree.Value) []byte {
	to = appendName(appendKey(append(to, '{'), typenameField), entity)
	for _, name := range keys {
		to = object.Get(name).AppendTo(appendKey(to, name))
	}
	return append(to, '}')
}

// objectsAt returns each live object at a path once. Parents that are the same entity share their
// children, so counting repeats would multiply at every level.
func (r *result) objectsAt(path []string) []*jsontree.Value {
	objects := []*jsontree.Value{r.root}
	for _, name := range path {
		children, seen := make([]*jsontree.Value, 0, len(objects)), make(map[*jsontree.Value]bool, len(objects))
		for _, object := range objects {
			if value := object.Get(name); !seen[value] {
				seen[value] = true
				children = r.appendObjects(children, value)
			}
		}
		objects = children
	}
	return objects
}

func (r *result) appendObjects(objects []*jsontree.Value, value *jsontree.Value) []*jsontree.Value {
	if value.IsObject() && !r.isLost(value) {
		return append(objects, value)
	}
	objects = slices.Grow(objects, len(value.Items()))
	for _, item := range value.Items() {
		objects = r.appendObjects(objects, item.Value)
	}
	return objects
}
