package call

import (
	"cmp"
	"strconv"
	"strings"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// BoardRange selects boards in the site's order: by position, and then by slug.
type BoardRange struct {
	// After is a BoardEntry's Place, or empty at the start.
	After string `json:"after,omitempty"`
	Limit int    `json:"limit"`
}

// BoardEntry is a board in that order.
type BoardEntry struct {
	ID       ids.ID `json:"id"`
	Slug     string `json:"slug"`
	Position int    `json:"position,omitempty"`
}

// Place is where the board stands, as cursors hold it.
func (e BoardEntry) Place() string {
	if e.Position == 0 {
		return e.Slug
	}
	return e.Slug + ":" + strconv.Itoa(e.Position)
}

// ParseBoardPlace reverses Place.
func ParseBoardPlace(place string) (entry BoardEntry, ok bool) {
	slug, position, _ := strings.Cut(place, ":")
	number, err := strconv.Atoi(cmp.Or(position, "0"))
	return BoardEntry{Slug: slug, Position: number}, err == nil && event.SlugPattern.MatchString(slug)
}

// The calls about boards.
var (
	LoadBoards = rpc.NewCall[[]ids.ID, []*event.Board]("load_boards", "article")
	// CachedBoards asks read first, whose copy is updated before a change returns.
	CachedBoards  = rpc.NewCall[[]ids.ID, []*event.Board]("load_boards", "read", "article")
	ResolveSlugs  = rpc.NewCall[[]string, []*ids.ID]("resolve_slugs", "article")
	ListBoards    = rpc.NewCall[BoardRange, []BoardEntry]("list_boards", "article")
	CountArticles = rpc.NewCall[[]ids.ID, []*event.Count]("count_articles", "article")
)

var (
	// ErrNoBoard is the same for a board that the viewer may not read and one that never was.
	ErrNoBoard        = fault.New(fault.NoBoard, "there is no such board")
	errArchived       = fault.New(fault.Archived, "this board is archived, and takes nothing new")
	errStaffPostsOnly = fault.New(fault.StaffPostsOnly, "only staff may post articles to this board")
)

// RequireBoard fails unless the board exists for the viewer. It takes nil for one that never was.
func RequireBoard(by viewer.Viewer, board *event.Board) error {
	if board == nil || board.Deleted || !board.Readers.Includes(by) {
		return ErrNoBoard
	}
	return nil
}

// MayPost refuses a new article.
func MayPost(by viewer.Viewer, board *event.Board) error {
	if err := cmp.Or(by.MustSignIn(), RequireBoard(by, board), by.MayWrite()); err != nil {
		return err
	}
	if !board.Archived && board.StaffWrites && !by.IsStaff() {
		return errStaffPostsOnly
	}
	return RefuseIfArchived(board.Archived)
}

// RefuseIfArchived is for an article, a comment, an edit or a like.
func RefuseIfArchived(archived bool) error {
	if archived {
		return errArchived
	}
	return nil
}
