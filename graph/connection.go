package graph

import (
	"context"
	"encoding/base64"
	"strings"

	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
)

// MaxPageSize bounds `first` and `size`.
const MaxPageSize = 100

// List is a kind of cursor list. A cursor holds its list's name and a position in that list's
// order, not a reference to an item, so it outlives the item.
type List struct {
	Name string
	// IsPosition tells a position from other text.
	IsPosition func(string) bool
}

// ListByID is a list in falling order of IDs, which are its positions.
func ListByID(name string) List {
	return List{Name: name, IsPosition: func(text string) bool {
		var id ids.ID
		return ids.Split(text, &id) && id > 0
	}}
}

// Cursor is what a client sends to go on after a position.
func (l List) Cursor(position string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(l.Name + ":" + position))
}

// Slice is a checked request for one page of a List.
type Slice struct {
	list  List
	first int
	// After is the position to continue from, or empty at the start.
	After string
}

// Slice checks the arguments of a connection field.
func (l List) Slice(first int, after *string) (Slice, error) {
	slice := Slice{list: l, first: first}
	if err := CheckRange("first", first, MaxPageSize); err != nil || after == nil {
		return slice, err
	}
	decoded, err := base64.RawURLEncoding.DecodeString(*after)
	position, ok := strings.CutPrefix(string(decoded), l.Name+":")
	if err != nil || !ok || !l.IsPosition(position) {
		return slice, fault.BadInput(fault.BadCursor, "after", "belongs to another list, or to none; start again from the top")
	}
	slice.After = position
	return slice, nil
}

// Before is the ID that the page stays below, in a ListByID.
func (s Slice) Before() (id ids.ID) {
	if !ids.Split(s.After, &id) {
		return ids.Max
	}
	return id
}

// Limit is how many items to fetch. The one beyond the page shows whether there is a next.
func (s Slice) Limit() int { return s.first + 1 }

// CheckRange refuses a number outside 1 to most.
func CheckRange(field string, n, most int) error {
	switch {
	case n < 1:
		return fault.BeyondLimit(fault.TooSmall, field, 1, "must be from %d to %d, and is %d", most, n)
	case n > most:
		return fault.BeyondLimit(fault.TooLarge, field, most, "must be from 1 to %d, and is %d", n)
	}
	return nil
}

// Connection is a page of a List.
type Connection[T any] struct {
	Edges    []*Edge[T]
	PageInfo *PageInfo
	items    []batch.Result[T]
}

// Nodes resolves the field.
func (c *Connection[T]) Nodes(ctx context.Context) []*T { return Items(ctx, c.items) }

// Edge is an item with its cursor.
type Edge[T any] struct {
	Cursor string
	item   batch.Result[T]
}

// Node resolves the field.
func (e *Edge[T]) Node() (*T, error) { return e.item.Unpack() }

// PageInfo is the schema's PageInfo.
type PageInfo struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *string
}

// Connect makes the page out of up to slice.Limit items and their positions.
func Connect[T any](slice Slice, positions []string, items []batch.Result[T]) *Connection[T] {
	n := min(len(items), slice.first)
	page := &Connection[T]{items: items[:n], PageInfo: &PageInfo{HasNextPage: len(items) > n, HasPreviousPage: slice.After != ""}}
	for i, item := range page.items {
		page.Edges = append(page.Edges, &Edge[T]{Cursor: slice.list.Cursor(positions[i]), item: item})
	}
	if n > 0 {
		page.PageInfo.StartCursor, page.PageInfo.EndCursor = &page.Edges[0].Cursor, &page.Edges[n-1].Cursor
	}
	return page
}
