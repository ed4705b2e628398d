package call

import (
	"madang/contract/event"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Scan selects rows of all shards, in the order of their IDs.
type Scan struct {
	After ids.ID `json:"after,omitempty"`
	// Before, unless zero, selects only lower IDs. It is for a scan that starts at the newest.
	Before ids.ID `json:"before,omitempty"`
	Limit  int    `json:"limit"`
}

// HeldComments is those that are held among a stretch of all comments, which may be none.
type HeldComments struct {
	Comments []event.CommentRef `json:"comments"`
	// Next is where the next stretch begins, or zero at the end.
	Next ids.ID `json:"next,omitempty"`
}

// The calls by which a subgraph checks its data against the owners'. None is answered from a cache.
var (
	ScanUsers = rpc.NewCall[Scan, []ids.ID]("scan_users", "account")
	// ScanArticles starts at the newest, and includes deleted articles.
	ScanArticles = rpc.NewCall[Scan, []ArticleState]("scan_articles", "article")
	// ScanComments includes placeholders.
	ScanComments = rpc.NewCall[Scan, []event.CommentRef]("scan_comments", "comment")
	// ScanHeldComments looks at the stretch after an ID.
	ScanHeldComments = rpc.NewCall[ids.ID, HeldComments]("scan_held_comments", "comment")
	// CountSavedViews answers with the count that was last written back for every article.
	CountSavedViews = rpc.NewCall[[]event.ArticleRef, []int]("count_saved_views", "view")
	// CountFollowers answers with the follower count of every user.
	CountFollowers = rpc.NewCall[[]ids.ID, []int]("count_followers", "follow")
	// ListFollows answers with all the follows of the given users, without versions. It answers nil if they
	// are too many, and the caller then asks for fewer users. It never does so for a single user.
	ListFollows = rpc.NewCall[[]ids.ID, *[]event.Follow]("list_follows", "follow")
)
