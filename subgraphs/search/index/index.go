// Package index is what the search subgraph asks of an engine.
//
// An engine knows no language. It stores sequences of terms, and finds the posts that have certain terms next
// to each other. Package analysis makes the terms, so all engines find the same posts. Package indextest holds
// each engine to the rules here.
package index

import (
	"context"

	"madang/contract/event"
)

// Engine is an index of posts. It is safe for concurrent use.
type Engine interface {
	// Put stores documents, in any order and any number of times. It ignores one whose revision is below the
	// stored one, and any for a post that is Deleted or whose article is. An equal revision replaces what is
	// stored, so that a rebuild can. Search sees the documents within a second.
	Put(ctx context.Context, documents []Document) error
	// Search gives up to request.Limit hits. Fewer means that the list has ended. It stops working, and
	// returns the context's error, as soon as the context ends.
	Search(ctx context.Context, request Request) ([]Hit, error)

	// Entries tells what is stored for each of the posts, and leaves out those with nothing.
	Entries(ctx context.Context, posts []event.PostRef) (map[event.PostRef]Entry, error)
	// Scan lists all entries, in an order of the engine's own. The first and the last cursor are empty.
	Scan(ctx context.Context, cursor string, limit int) (entries []Entry, next string, err error)
	// Forget drops the posts together with their revisions, for when the index is ahead of the truth.
	// An article's comments stay.
	Forget(ctx context.Context, posts []event.PostRef) error

	// Erase takes all text that was replaced or removed before the call out of the engine's files. It may
	// rewrite the whole index, while Put and Search go on.
	Erase(ctx context.Context) error

	// ID is a random name that the index got when it was made. Another one means that it was lost, or was of
	// another version, and has to be filled again.
	ID(ctx context.Context) (string, error)

	Close() error
}
