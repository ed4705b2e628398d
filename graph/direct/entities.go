package direct

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/plugin/federation/fedruntime"

	"madang/internal/jsontree"
)

// Batch is the representations of an _entities field, if all are of one type and hold only an ID. gqlgen
// makes a map of each representation, and goes over all of them four times.
type Batch struct {
	Type string
	IDs  []string
}

// batchKey is where a Batch rides through gqlgen, in a representation of its own. No JSON decodes to its type.
const batchKey = "batch"

// ReadBatch is a jsontree.Shortcut for the variable in which routers send representations. It knows only
// their usual spelling. Any other is decoded as usual, and gets the same answer.
func ReadBatch(key, text string) (value any, length int) {
	rest, ok := strings.CutPrefix(text, "[")
	if key != "representations" || !ok {
		return nil, 0
	}
	batch := &Batch{IDs: make([]string, 0, usualBatch)}
	for more := true; more; rest, more = strings.CutPrefix(rest, ",") {
		var typename, id string
		if typename, rest, ok = cutString(rest, `{"__typename":"`, `"`); ok {
			id, rest, ok = cutString(rest, `,"id":"`, `"}`)
		}
		if !ok || len(batch.IDs) > 0 && typename != batch.Type {
			return nil, 0
		}
		batch.Type, batch.IDs = typename, append(batch.IDs, id)
	}
	if rest, ok = strings.CutPrefix(rest, "]"); !ok {
		return nil, 0
	}
	return []any{map[string]any{batchKey: batch}}, len(text) - len(rest)
}

const usualBatch = 32

// cutString takes the characters between two texts, unless they need decoding.
func cutString(text, before, after string) (value, rest string, ok bool) {
	if text, ok = strings.CutPrefix(text, before); !ok {
		return "", "", false
	}
	value = text[:jsontree.Unescaped(text)]
	rest, ok = strings.CutPrefix(text[len(value):], after)
	return value, rest, ok && utf8.ValidString(value)
}

// BatchIn is nil unless ReadBatch made the representations.
func BatchIn(representations []map[string]any) (batch *Batch) {
	if len(representations) == 1 {
		batch, _ = representations[0][batchKey].(*Batch)
	}
	return batch
}

// Representations undoes ReadBatch, for a type that gqlgen must resolve or refuse.
func (b *Batch) Representations() []map[string]any {
	representations := make([]map[string]any, len(b.IDs))
	for i, id := range b.IDs {
		representations[i] = map[string]any{typenameField: b.Type, "id": id}
	}
	return representations
}

// keyByID is how gqlgen declares the key of an entity resolver.
type keyByID interface {
	~struct {
		ID string `json:"ID"`
	}
}

// Resolve calls an entity resolver, and treats its errors and its panic as gqlgen does.
func Resolve[Key keyByID, Entity fedruntime.Entity](ctx context.Context, b *Batch, find func(context.Context, []*Key) ([]Entity, error)) (entities []fedruntime.Entity) {
	entities = make([]fedruntime.Entity, len(b.IDs))
	defer func() {
		if cause := recover(); cause != nil {
			graphql.AddError(ctx, graphql.Recover(ctx, cause))
		}
	}()
	keys, pointers := make([]Key, len(b.IDs)), make([]*Key, len(b.IDs))
	for i, id := range b.IDs {
		keys[i], pointers[i] = Key{ID: id}, &keys[i]
	}
	found, err := find(ctx, pointers)
	failures, err := fedruntime.SplitEntityBatchErrors(err)
	if err != nil {
		graphql.AddError(ctx, err)
		return entities
	}
	for i, entity := range found {
		if i < len(failures) && failures[i] != nil {
			graphql.AddError(graphql.WithPathContext(ctx, graphql.NewPathWithIndex(i)), failures[i])
		} else {
			entities[i] = entity
		}
	}
	return entities
}
