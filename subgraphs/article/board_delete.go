package article

import (
	"cmp"
	"context"
	"slices"
	"time"

	"entgo.io/ent/dialect/sql"

	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/ent/articledb/board"
	"madang/ent/articledb/boardcount"
	"madang/internal/admin/verify"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

// A board's row and its articles are on different shards, so no transaction can both find it empty and delete it.
// A delete first closes the board's count, whose lock every post takes, and only then looks for articles.

// closingTime outlasts any write that saw the board before its delete. If the delete fails halfway, the board
// opens again by itself.
const closingTime = time.Minute

var errNotEmpty = fault.New(fault.NotEmpty, "this board still has articles, perhaps held or hidden ones; move or delete them first")

// DeleteBoard deletes an empty board, and frees its slug. Deleting it again changes nothing.
func (s *Service) DeleteBoard(ctx context.Context, by viewer.Viewer, id ids.ID) error {
	if err := by.MustSignIn(); err != nil {
		return err
	}
	found, err := s.requireBoard(ctx, by, id)
	if found != nil && found.Deleted && by.MayAdminister() == nil {
		return nil
	}
	if err := cmp.Or(err, by.MayAdminister()); err != nil {
		return err
	}
	// This first look keeps a board that is in use from being closed at all.
	if err := s.requireEmpty(ctx, id); err != nil {
		return err
	}
	if err := s.closeUntil(ctx, id, s.now().Add(closingTime)); err != nil {
		return err
	}
	if err := s.requireEmpty(ctx, id); err != nil {
		return cmp.Or(s.closeUntil(ctx, id, s.now()), err)
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		row, err := tx.DB.Board.UpdateOneID(id).AddVersion(1).
			SetDeleted(true).SetSlug(deletedSlug(id)).SetName("").SetDescription("").SetReaders(visibility.Staff).ClearPins().Save(ctx)
		if err == nil {
			emitBoard(tx, by.User, row)
		}
		return err
	})
}

// deletedSlug is unique, and none that a board can be given.
func deletedSlug(id ids.ID) string { return "~" + id.String() }

func (s *Service) closeUntil(ctx context.Context, id ids.ID, until time.Time) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		if err := lockCount(ctx, tx, id); err != nil {
			return err
		}
		return tx.DB.BoardCount.Update().Where(boardcount.ID(id)).SetClosedUntil(until).Exec(ctx)
	})
}

func (s *Service) isClosing(count *articledb.BoardCount) bool {
	return count.ClosedUntil != nil && s.now().Before(*count.ClosedUntil)
}

func (s *Service) isClosed(ctx context.Context, id ids.ID) (bool, error) {
	count, err := s.db.Read.BoardCount.Get(ctx, id)
	return err == nil && s.isClosing(count), articledb.MaskNotFound(err)
}

// requireEmpty asks the articles themselves, since a board's list and count leave out those that are withheld.
// One that was moved here is unlisted where it was posted, and so an index finds it.
func (s *Service) requireEmpty(ctx context.Context, id ids.ID) error {
	found, badOwn := s.db.Read.Article.Query().Where(article.BoardID(id), isNotDeleted, article.MovedTo(0)).Exist(ctx)
	boards, badBoards := s.db.Read.Board.Query().Where(board.IDNEQ(id)).IDs(ctx)
	err := cmp.Or(badOwn, badBoards)
	for some := range slices.Chunk(boards, verify.PageSize) {
		if !found && err == nil {
			found, err = s.db.Read.Article.Query().
				Where(article.BoardIDIn(some...), isNotDeleted, sql.FieldEQ(article.FieldUnlisted, 1), article.MovedTo(id)).Exist(ctx)
		}
	}
	if found {
		return errNotEmpty
	}
	return err
}
