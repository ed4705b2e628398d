package graph

import (
	"context"

	"madang/event"
	"madang/internal/fault"
)

// ErrNoArticle is the same for an article that was deleted and one that never was.
var ErrNoArticle = fault.New(fault.NotFound, "there is no such article")

// ErrNoUser is for a user ID that names nobody.
var ErrNoUser = fault.New(fault.NotFound, "there is no such user")

// RequireArticle fails with ErrNoArticle unless the article is live at this moment. Asking, where a
// local copy would lag, means that nothing attaches to an article once its delete has returned.
func RequireArticle(ctx context.Context, ask func(context.Context, event.ArticleRef) (event.Placement, error), ref event.ArticleRef) (event.Placement, error) {
	if ref.ID == 0 {
		return event.Placement{}, ErrNoArticle
	}
	placement, err := ask(ctx, ref)
	if err == nil && !placement.Live {
		err = ErrNoArticle
	}
	return placement, err
}

// CheckVersion refuses an edit that was made to an older version than the stored one.
func CheckVersion(expected, stored int) error {
	if expected != stored {
		return fault.New(fault.Conflict, "expectedVersion is %d, but this is now at version %d; load it again", expected, stored)
	}
	return nil
}
