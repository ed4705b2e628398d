package graph

import (
	"context"

	"madang/internal/batch"
	"madang/internal/budget"
)

const (
	// A page that is left short is topped up, by twice as many entries each time.
	firstTopUp, largestTopUp = 250, 2000
	// maxScanned bounds the entries that one page goes through.
	maxScanned = 50_000
	// entryBytes is what an entry of a top-up is charged, so that one operation cannot have many such pages.
	entryBytes = 128
)

// Stretch is what a viewer gets of some consecutive entries of a list.
type Stretch[T any] struct {
	Positions []string
	Items     []batch.Result[T]
	// Next is the position to go on from. It is empty if the list ends here.
	Next string
}

// Add appends an item, unless it is neither there nor failed.
func (s *Stretch[T]) Add(position string, item batch.Result[T]) {
	if item.Value != nil || item.Err != nil {
		s.Positions, s.Items = append(s.Positions, position), append(s.Items, item)
	}
}

// NextAfter is the Next of a read that asked for limit entries, and found those at these positions.
func NextAfter(positions []string, limit int) string {
	if len(positions) < limit {
		return ""
	}
	return positions[len(positions)-1]
}

// Fill reads a page of a list that may hold entries which the viewer does not get. read goes through up to
// limit entries. If very many are left out, the page is short, and its cursor leads past them.
func Fill[T any](ctx context.Context, slice Slice, read func(after string, limit int) (Stretch[T], error)) (page Stretch[T], err error) {
	page.Next = slice.After
	for scanned, limit := 0, slice.Limit(); scanned < maxScanned; limit = min(max(2*limit, firstTopUp), largestTopUp) {
		if scanned > 0 {
			if err := budget.Spend(ctx, limit*entryBytes); err != nil {
				return Stretch[T]{}, err
			}
		}
		more, err := read(page.Next, limit)
		if err != nil {
			return Stretch[T]{}, err
		}
		page.Positions, page.Items, page.Next = append(page.Positions, more.Positions...), append(page.Items, more.Items...), more.Next
		if len(page.Items) >= slice.Limit() || page.Next == "" {
			break
		}
		scanned += limit
	}
	return page, nil
}

// ConnectFilled presents what Fill returned.
func ConnectFilled[From, To any](slice Slice, page Stretch[From], present func(*From) *To) *Connection[To] {
	connection := Connect(slice, page.Positions, batch.Convert(page.Items, present))
	if page.Next != "" && !connection.PageInfo.HasNextPage {
		connection.PageInfo.HasNextPage, connection.PageInfo.EndCursor = true, new(slice.list.Cursor(page.Next))
	}
	return connection
}
