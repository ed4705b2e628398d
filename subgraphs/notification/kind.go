package notification

import (
	"cmp"

	"madang/contract/event"
	"madang/ent/notificationdb"
	"madang/internal/ids"
)

// Notification is one row of a user's list.
type Notification = notificationdb.Notification

// The kinds. Their text is stored, and is the API's NotificationKind.
const (
	kindComment    = "COMMENT"
	kindReply      = "REPLY"
	kindMention    = "MENTION"
	kindFollow     = "FOLLOW"
	kindLike       = "LIKE"
	kindModeration = "MODERATION"
)

var kinds = []string{kindComment, kindReply, kindMention, kindFollow, kindLike, kindModeration}

// post is an article, or one of its comments. The zero value is for a notification that has none.
type post struct {
	article event.ArticleRef
	comment ids.ID
}

func postOf(n *Notification) post {
	return post{event.ArticleRef{ID: n.ArticleID, Board: n.BoardID}, n.CommentID}
}

func (p post) ref() event.PostRef {
	if p.comment == 0 {
		return p.article.Post()
	}
	return event.CommentRef{ID: p.comment, Article: p.article.ID}.Post()
}

// id says when the post was made.
func (p post) id() ids.ID { return cmp.Or(p.comment, p.article.ID) }

// PostOf is the post that a notification leads to, or the zero value.
func PostOf(n *Notification) event.PostRef { return postOf(n).ref() }

// draft is a notification that is yet to be stored.
func draft(kind string, to, actor ids.ID, about post) *Notification {
	return &Notification{
		Kind: kind, UserID: to, ActorID: actor, ActorCount: 1, ArticleID: about.article.ID, BoardID: about.article.Board, CommentID: about.comment,
	}
}

// subjectOf is the same for all news that makes only one notification.
func subjectOf(n *Notification) string {
	switch n.Kind {
	case kindFollow:
		return ids.Prefixed("f", n.ActorID)
	case kindLike:
		return ids.Prefixed("l", n.ArticleID, n.CommentID)
	case kindModeration:
		return ids.Prefixed("m", n.ActionID, n.ArticleID, n.CommentID)
	}
	return ids.Prefixed("p", n.ArticleID, n.CommentID)
}

func idOf(n *Notification) ids.ID { return n.ID }

func recipientOf(n *Notification) ids.ID { return n.UserID }

func actorOf(n *Notification) ids.ID { return n.ActorID }
