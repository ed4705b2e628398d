package call

import (
	"madang/contract/event"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// BoardRange selects boards in the order of their slugs.
type BoardRange struct {
	AfterSlug string `json:"afterSlug,omitempty"`
	Limit     int    `json:"limit"`
}

// BoardEntry is a board's place in that order.
type BoardEntry struct {
	ID   ids.ID `json:"id"`
	Slug string `json:"slug"`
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

// ErrNoBoard is the same for a board that the viewer may not read and one that never was.
var ErrNoBoard = fault.New(fault.NoBoard, "there is no such board")
