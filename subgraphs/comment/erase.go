package comment

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/internal/batch"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
)

// erase deletes the comments of an account that has ended, or leaves them with no author.
var erase = jobs.Kind[erasure]{Name: "erase_comments"}

type erasure struct {
	event.Deletion
	// After passes over the comments of deleted articles, which stay the user's until their own purge.
	After ids.ID `json:"after,omitempty"`
}

// erasedAtOnce keeps a transaction so short that other writers hardly wait for it.
const erasedAtOnce = 20

func (s *Service) startErasing(ctx context.Context, ended event.Deletion) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		tx.Emit(erase.Start(ended.User, erasure{Deletion: ended}))
		return nil
	})
}

func (s *Service) eraseSome(ctx context.Context, work erasure) (*erasure, error) {
	found, err := s.standingsByAuthor(ctx, call.AuthorRange{Author: work.User, After: work.After, Limit: erasedAtOnce})
	if len(found) == 0 || err != nil {
		return nil, err
	}
	work.After = found[len(found)-1].Post.ID
	return &work, s.alterAll(ctx, 0, batch.Map(found, func(c call.Standing) event.PostRef { return c.Post }), func(row *commentdb.Comment) {
		if row.AuthorID = 0; work.DeletePosts {
			row.Deleted = true
			row.Version++
		}
	})
}
