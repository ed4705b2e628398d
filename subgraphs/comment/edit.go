package comment

import (
	"cmp"
	"context"

	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/event"
	"madang/graph"
	"madang/graph/viewer"
)

// Edit replaces a comment's text, unless someone has changed it since the editor loaded it.
func (s *Service) Edit(ctx context.Context, by viewer.Viewer, ref event.CommentRef, expectedVersion int, body string) (*Comment, error) {
	if err := cmp.Or(by.MustSignIn(), checkBody(body)); err != nil {
		return nil, err
	}
	article, err := s.liveArticleOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	row, err := writeThread(ctx, s, article, func(tx *transaction, thread *commentdb.Thread) (*commentdb.Comment, error) {
		row, err := findLive(ctx, tx.DB, ref)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(by.MayEdit(row.AuthorID), graph.CheckVersion(expectedVersion, row.Version)); err != nil {
			return nil, err
		}
		if row, err = update(row).SetBody(body).SetEditedAt(s.now()).AddVersion(1).Save(ctx); err != nil {
			return nil, err
		}
		return row, saveThread(ctx, tx, thread, event.Edited, row.ID)
	})
	return s.single(article, row, err)
}

// update names the row's shard, as every write must.
func update(row *commentdb.Comment) *commentdb.CommentUpdateOne {
	return row.Update().Where(comment.ArticleID(row.ArticleID))
}
