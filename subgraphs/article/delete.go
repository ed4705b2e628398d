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
	_, err = s.changePlace(ctx, by, ref, func(row *articledb.Article) {
		row.Deleted = true
		row.Version++
	})
	return err
}
