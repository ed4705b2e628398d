package article

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb"
)

// Delete erases an article's text and takes it out of sight for good. Deleting it again changes nothing.
func (s *Service) Delete(ctx context.Context, by viewer.Viewer, ref event.ArticleRef) error {
	if err := by.MustSignIn(); err != nil {
		return err
	}
	state, err := s.checkArticle(ctx, ref)
	if err != nil {
		return err
	}
	isRepeat := state != nil && state.IsGone() && state.Readers.Includes(by)
	if state.Sight(by) == visibility.None && !isRepeat {
		return call.ErrNoArticle
	}
	if err := by.MayDelete(state.Author); err != nil || isRepeat {
		return err
	}
	var logged event.StaffAction
	if state.Author != by.User {
		logged.Kind = event.Delete
	}
	_, err = s.alterOne(ctx, by, ref, logged, func(row *articledb.Article) {
		row.Deleted = true
		row.Version++
	})
	return err
}
