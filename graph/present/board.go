package present

import (
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/graph"
)

// BoardFields is the fields of a Board that need no further loading.
type BoardFields struct {
	ID    string
	board *event.Board
}

// Board presents a board.
func Board(b *event.Board) BoardFields { return BoardFields{ID: graph.BoardID(b.ID), board: b} }

// Slug is the board's name in addresses.
func (f BoardFields) Slug() string { return f.board.Slug }

// Name is the board's name for people.
func (f BoardFields) Name() string { return f.board.Name }

// Description is null for a board without one.
func (f BoardFields) Description() *string { return graph.Optional(f.board.Description) }

// MaxCommentDepth is how many levels a thread may have.
func (f BoardFields) MaxCommentDepth() int { return f.board.MaxCommentDepth }

// Readers is who may read the board.
func (f BoardFields) Readers() visibility.Audience { return f.board.Readers }

// Writers is who may post articles.
func (f BoardFields) Writers() visibility.Audience {
	if f.board.StaffWrites {
		return visibility.Staff
	}
	return visibility.Members
}

// Archived means that the board takes nothing new.
func (f BoardFields) Archived() bool { return f.board.Archived }

// Position orders the boards.
func (f BoardFields) Position() int { return f.board.Position }
