// Package rows is the contract between the timeline subgraph and the stores that can hold its rows.
package rows

import (
	"context"

	"madang/contract/event"
	"madang/internal/ids"
)

// Entry is an article in a timeline. It holds no text, so an edit or a delete never touches it.
type Entry struct {
	Article event.ArticleRef
	Author  ids.ID
}

// OwnReader is the author, as the readers of DeliverOwn.
func (e Entry) OwnReader() []ids.ID { return []ids.ID{e.Author} }

// Range selects a timeline's entries by their articles' IDs, newest first.
type Range struct {
	// Before, unless zero, selects only lower IDs.
	Before ids.ID
	// Since selects only IDs from it upwards.
	Since ids.ID
	Limit int
}

// Store keeps two kinds of list: each author's articles for good, and each reader's home timeline
// for a time. Writes are idempotent, and a read sees every write that has returned. A read gives
// fewer entries than its limit only if there are no more. An outage is a fault.Unavailable.
type Store interface {
	// AddPosts puts each entry in its author's list.
	AddPosts(ctx context.Context, entries ...Entry) error
	Posts(ctx context.Context, author ids.ID, wanted Range) ([]Entry, error)
	// Deliver puts each entry in each reader's home timeline. The store may drop an entry once its
	// article is older than the retention that the store was opened with.
	Deliver(ctx context.Context, readers []ids.ID, entries []Entry) error
	// DeliverOwn is Deliver of each entry to its own author.
	DeliverOwn(ctx context.Context, entries ...Entry) error
	Home(ctx context.Context, reader ids.ID, wanted Range) ([]Entry, error)
}
