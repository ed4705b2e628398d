package call

import (
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// CountComments answers with a count for every article, known to it or not.
var CountComments = rpc.NewCall[[]event.ArticleRef, []*event.Count]("count_comments", "comment")

// NewestComments answers with the ID of every article's newest live comment, or zero.
var NewestComments = rpc.NewCall[[]event.ArticleRef, []ids.ID]("newest_comments", "comment")

// CommentQuery asks about a comment on a viewer's behalf.
type CommentQuery struct {
	By      viewer.Viewer    `json:"by"`
	Comment event.CommentRef `json:"comment"`
}

// CommentState is a comment or a placeholder, as its thread shows it to one viewer.
type CommentState struct {
	Article event.ArticleRef `json:"article"`
	Author  ids.ID           `json:"author"`
	// Sight is None for a placeholder.
	Sight    visibility.Sight `json:"sight"`
	Archived bool             `json:"archived,omitempty"`
}

// CheckComment is exact. It answers nil unless the viewer gets the comment, or a placeholder for it.
var CheckComment = rpc.NewCall[CommentQuery, *CommentState]("check_comment", "comment")

// CommentStates answers with every comment's author and own state, whatever its article's is.
var CommentStates = rpc.NewCall[[]event.CommentRef, []visibility.Post]("comment_states", "comment")

// ErrNoComment is the same for a comment that is out of sight and one that never was.
var ErrNoComment = fault.New(fault.NoComment, "there is no such comment")
