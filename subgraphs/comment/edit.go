package comment

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/commentdb"
	"madang/internal/fault"
)

// Edit replaces a comment's text, unless someone has changed it since the editor loaded it.
func (s *Service) Edit(ctx context.Context, by viewer.Viewer, ref event.CommentRef, expectedVersion int, body string) (*Comment, error) {
	if err := cmp.Or(by.MustSignIn(), checkBody(body)); err != nil {
		return nil, err
	}
	article, err := s.articleOf(ctx, by, ref)
	if err != nil {
		return nil, err
	}
	hold, err := call.MustHold(ctx, s.peers, by, body)
	if err != nil {
		return nil, err
	}
	row, err := writeThread(ctx, s, article.ArticleRef, func(tx *transaction, thread *commentdb.Thread) (*commentdb.Comment, error) {
		row, err := findSeen(ctx, tx.DB, by, article, ref)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(article.MayEditComment(by, row.AuthorID), fault.CheckVersion(expectedVersion, row.Version)); err != nil {
			return nil, err
		}
		if err := alter(ctx, tx, by.User, article, thread, row, func(row *commentdb.Comment) { row.Held = row.Held || hold }); err != nil {
			return nil, err
		}
		if err := keepRevision(ctx, tx, row); err != nil {
			return nil, err
		}
		if row, err = saveNextVersion(ctx, tx, ref, tx.DB.Comment.Update().SetBody(body).SetEditedAt(s.now())); err != nil {
			return nil, err
		}
		change, err := changeOf(ctx, tx, by.User, event.Edited, article, row)
		if err != nil {
			return nil, err
		}
		return row, saveThread(ctx, tx, thread, change)
	})
	if err != nil {
		return nil, err
	}
	return s.commentOf(article, row), nil
}

// saveNextVersion saves an update, raises the comment's version and reads the row back. It avoids ent's
// UpdateOne, which reads back by ID alone and so would ask every shard.
func saveNextVersion(ctx context.Context, tx *transaction, ref event.CommentRef, update *commentdb.CommentUpdate) (*commentdb.Comment, error) {
	if err := update.Where(matchingRef(ref)).AddVersion(1).Exec(ctx); err != nil {
		return nil, err
	}
	return find(ctx, tx.DB, ref)
}
