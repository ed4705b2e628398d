package article

import (
	"cmp"
	"context"
	"strings"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/text"
)

// The limits on a board.
const (
	minSlug             = 2
	MaxSlug             = 40
	MaxBoardName        = 100
	MaxBoardDescription = 1000
	maxCommentDepth     = 50
	defaultCommentDepth = 10
)

// NewBoard is a request for a board.
type NewBoard struct {
	Slug             string
	Name             string
	Description      *string
	MaxCommentDepth  *int
	Readers, Writers *visibility.Audience
	Position         *int
}

// CreateBoard adds a board.
func (s *Service) CreateBoard(ctx context.Context, by viewer.Viewer, request NewBoard) (*event.Board, error) {
	board, invalid := request.check()
	if err := cmp.Or(by.MustSignIn(), invalid, by.MayAdminister()); err != nil {
		return nil, err
	}
	return s.insertBoard(ctx, by.User, board)
}

func (r NewBoard) check() (board event.Board, err error) {
	board.Slug = strings.TrimSpace(r.Slug)
	if err := checkSlug(board.Slug); err != nil {
		return board, err
	}
	if board.Name, err = checkBoardName(r.Name); err != nil {
		return board, err
	}
	if board.Description, err = text.Optional("description", r.Description, MaxBoardDescription); err != nil {
		return board, err
	}
	writers, err := checkWriters(*cmp.Or(r.Writers, new(visibility.Members)))
	if err != nil {
		return board, err
	}
	board.Readers, board.StaffWrites, board.Position = *cmp.Or(r.Readers, new(visibility.Everyone)), writers == visibility.Staff, *cmp.Or(r.Position, new(0))
	board.MaxCommentDepth, err = checkCommentDepth(*cmp.Or(r.MaxCommentDepth, new(defaultCommentDepth)))
	return board, err
}

func checkSlug(slug string) error {
	if err := text.Verbatim("slug", slug, minSlug, MaxSlug); err != nil || event.SlugPattern.MatchString(slug) {
		return err
	}
	return fault.BadInput(fault.BadCharacters, "slug", "may hold only a-z, 0-9 and the hyphen")
}

func checkWriters(writers visibility.Audience) (visibility.Audience, error) {
	if writers == visibility.Everyone {
		return writers, fault.Malformed("writers", "writers must be MEMBERS or STAFF, as posting needs an account")
	}
	return writers, nil
}

func checkBoardName(name string) (string, error) { return text.Required("name", name, MaxBoardName) }

func checkCommentDepth(depth int) (int, error) {
	return depth, graph.CheckRange("maxCommentDepth", depth, maxCommentDepth)
}

func (s *Service) insertBoard(ctx context.Context, actor ids.ID, board event.Board) (*event.Board, error) {
	return store.Write(ctx, s.db, func(tx *transaction) (*event.Board, error) {
		row, err := tx.DB.Board.Create().SetID(tx.NewID()).SetSlug(board.Slug).SetName(board.Name).
			SetDescription(board.Description).SetMaxCommentDepth(board.MaxCommentDepth).SetReaders(board.Readers).
			SetStaffWrites(board.StaffWrites).SetPosition(board.Position).Save(ctx)
		if articledb.IsConstraintError(err) {
			return nil, fault.New(fault.Taken, "another board has the address %q", board.Slug)
		} else if err != nil {
			return nil, err
		}
		return emitBoard(tx, actor, row), nil
	})
}

// createFirstBoard gives a new site somewhere to post.
func (s *Service) createFirstBoard(ctx context.Context) error {
	if exists, err := s.db.Read.Board.Query().Exist(ctx); exists || err != nil {
		return err
	}
	_, err := s.insertBoard(ctx, 0, event.Board{Slug: "general", Name: "General", MaxCommentDepth: defaultCommentDepth})
	if fault.Is(err, fault.Conflict) {
		return nil // Another process was first.
	}
	return err
}

func (s *Service) isUnused(ctx context.Context, _ struct{}) (bool, error) {
	boards, err := s.db.Read.Board.Query().Limit(2).IDs(ctx)
	if err != nil {
		return false, err
	}
	posted, err := s.db.Read.Article.Query().Exist(ctx)
	return len(boards) == 1 && !posted, err
}

func emitBoard(tx *transaction, actor ids.ID, row *articledb.Board) *event.Board {
	board := boardOf(row)
	tx.Emit(event.BoardChanged.Event(0, event.BoardChange{Board: board, Actor: actor}))
	return &board
}
