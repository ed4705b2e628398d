package event

import (
	"regexp"

	"madang/contract/visibility"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// SlugPattern matches what may be a board's slug.
var SlugPattern = regexp.MustCompile(`^[a-z0-9-]{2,40}$`)

// Board is a board's settings.
type Board struct {
	ID              ids.ID              `json:"id"`
	Version         int                 `json:"version"`
	Slug            string              `json:"slug"`
	Name            string              `json:"name"`
	Description     string              `json:"description,omitempty"`
	MaxCommentDepth int                 `json:"maxCommentDepth"`
	Readers         visibility.Audience `json:"readers,omitempty"`
	// StaffWrites means that only staff may post articles.
	StaffWrites bool `json:"staffWrites,omitempty"`
	Archived    bool `json:"archived,omitempty"`
	Position    int  `json:"position,omitempty"`
	// Pins has the last to be pinned first. It may name articles that have been deleted or moved since.
	Pins    []ArticleRef `json:"pins,omitempty"`
	Deleted bool         `json:"deleted,omitempty"`
}

// BoardChange is a board after it was created or updated.
type BoardChange struct {
	Board
	// Actor is zero for the board that a new site starts with.
	Actor ids.ID `json:"actor,omitempty"`
}

// BoardChanged is not sharded.
var BoardChanged = stream.Topic[BoardChange]{Name: "board_changed", Projector: "read"}

// BoardListChange says that a board's list has gained or lost articles that were moved there.
type BoardListChange struct {
	Board    ids.ID `json:"board"`
	Articles Count  `json:"articles"`
}

// BoardListChanged is sharded by board.
var BoardListChanged = stream.Topic[BoardListChange]{Name: "board_list_changed", Projector: "read"}
