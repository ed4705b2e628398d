package event

import (
	"regexp"

	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/stream"
)

// SlugPattern matches what may be a board's slug.
var SlugPattern = regexp.MustCompile(`^[a-z0-9-]{2,40}$`)

// Board is a board's settings.
type Board struct {
	ID              ids.ID `json:"id"`
	Version         int    `json:"version"`
	Slug            string `json:"slug"`
	Name            string `json:"name"`
	Description     string `json:"description,omitempty"`
	MaxCommentDepth int    `json:"maxCommentDepth"`
}

// BoardChanged carries a board after it was created or updated. Boards are not sharded.
var BoardChanged = stream.Topic[Board]{Name: "board_changed", Projector: "read"}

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
	LoadBoards    = rpc.NewCall[[]ids.ID, []*Board]("load_boards", "article")
	ResolveSlugs  = rpc.NewCall[[]string, []*ids.ID]("resolve_slugs", "article")
	ListBoards    = rpc.NewCall[BoardRange, []BoardEntry]("list_boards", "article")
	CountArticles = rpc.NewCall[[]ids.ID, []*Count]("count_articles", "article")
)
