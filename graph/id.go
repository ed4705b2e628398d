package graph

import (
	"strings"

	"madang/contract/event"
	"madang/internal/ids"
)

// A public ID is a type prefix, the Snowflake and then its shard key, so a lookup goes to one shard.
// They stand in links, so this format is for good.
//
// The parsers return the zero value for anything else. That names nothing, and so a malformed ID
// is answered like any other unknown one, at the same step of a use case.
const (
	userPrefix    = "u_"
	sessionPrefix = "s_"
	boardPrefix   = "b_"
	articlePrefix = "a_"
	commentPrefix = "c_"
	actionPrefix  = "m_"

	notificationPrefix = "n_"
)

// UserID is a user's public ID.
func UserID(id ids.ID) string { return ids.Prefixed(userPrefix, id) }

// ParseUserID reverses UserID.
func ParseUserID(public string) (id ids.ID) {
	parseID(public, userPrefix, &id)
	return id
}

// SessionID is the public ID of a sign-in or an API token.
func SessionID(id ids.ID) string { return ids.Prefixed(sessionPrefix, id) }

// ParseSessionID reverses SessionID.
func ParseSessionID(public string) (id ids.ID) {
	parseID(public, sessionPrefix, &id)
	return id
}

// BoardID is a board's public ID.
func BoardID(id ids.ID) string { return ids.Prefixed(boardPrefix, id) }

// ParseBoardID reverses BoardID.
func ParseBoardID(public string) (id ids.ID) {
	parseID(public, boardPrefix, &id)
	return id
}

// ArticleID is an article's public ID.
func ArticleID(ref event.ArticleRef) string { return ids.Prefixed(articlePrefix, ref.ID, ref.Board) }

// ParseArticleID reverses ArticleID.
func ParseArticleID(public string) (ref event.ArticleRef) {
	parseID(public, articlePrefix, &ref.ID, &ref.Board)
	return ref
}

// CommentID is a comment's public ID.
func CommentID(ref event.CommentRef) string { return ids.Prefixed(commentPrefix, ref.ID, ref.Article) }

// ParseCommentID reverses CommentID.
func ParseCommentID(public string) (ref event.CommentRef) {
	parseID(public, commentPrefix, &ref.ID, &ref.Article)
	return ref
}

// PostID is the public ID of an article or a comment.
func PostID(ref event.PostRef) string {
	if ref.IsComment {
		return CommentID(ref.Comment())
	}
	return ArticleID(ref.Article())
}

// ParsePostID reverses PostID.
func ParsePostID(public string) event.PostRef {
	if comment := ParseCommentID(public); comment.ID != 0 {
		return comment.Post()
	}
	return ParseArticleID(public).Post()
}

// ActionID is the public ID of an entry of the moderation log.
func ActionID(id ids.ID) string { return ids.Prefixed(actionPrefix, id) }

// ParseActionID reverses ActionID.
func ParseActionID(public string) (id ids.ID) {
	parseID(public, actionPrefix, &id)
	return id
}

// NotificationID is a notification's public ID. Only its recipient can use it, so it needs no shard key.
func NotificationID(id ids.ID) string { return ids.Prefixed(notificationPrefix, id) }

// ParseNotificationID reverses NotificationID.
func ParseNotificationID(public string) (id ids.ID) {
	parseID(public, notificationPrefix, &id)
	return id
}

func parseID(public, prefix string, parts ...*ids.ID) {
	if encoded, ok := strings.CutPrefix(public, prefix); ok {
		ids.Split(encoded, parts...)
	}
}
