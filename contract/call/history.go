package call

import (
	"time"

	"madang/contract/event"
	"madang/internal/rpc"
)

// HistoryQuery asks what a post said before some time.
type HistoryQuery struct {
	Post   event.PostRef `json:"post"`
	Before time.Time     `json:"before"`
}

// Wants reports whether a version belongs in the answer. The oldest that is kept stands in for those that were dropped.
func (q HistoryQuery) Wants(writtenAt time.Time, isOldest bool) bool {
	return isOldest || writtenAt.Before(q.Before)
}

// These answer with the bodies of the wanted versions, among which the present one may be.
var (
	ArticleHistory = rpc.NewCall[HistoryQuery, []string]("article_history", "article")
	CommentHistory = rpc.NewCall[HistoryQuery, []string]("comment_history", "comment")
)
