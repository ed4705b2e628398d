package event

import (
	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// CommentRef names a comment together with its shard. The zero value names nothing.
type CommentRef struct {
	ID      ids.ID `json:"id"`
	Article ids.ID `json:"article"`
}

// CommentIDs drops the shard keys.
func CommentIDs(refs []CommentRef) []ids.ID {
	return batch.Map(refs, func(ref CommentRef) ids.ID { return ref.ID })
}

// ByThread makes something of each article and its comments, such as a condition. One list of all the articles
// and one of all the comments would have a database look up every pairing of the two.
func ByThread[T any](refs []CommentRef, of func(article ids.ID, comments []ids.ID) T) []T {
	comments := map[ids.ID][]ids.ID{}
	for _, ref := range refs {
		comments[ref.Article] = append(comments[ref.Article], ref.ID)
	}
	return batch.Map(ThreadsOf(refs), func(article ids.ID) T { return of(article, comments[article]) })
}

// ThreadsOf is the comments' articles, each once.
func ThreadsOf(refs []CommentRef) []ids.ID {
	return batch.Distinct(batch.Map(refs, func(ref CommentRef) ids.ID { return ref.Article }))
}

// ChangeKind is what happened to a comment.
type ChangeKind string

// The kinds of change.
const (
	Created ChangeKind = "CREATED"
	Edited  ChangeKind = "EDITED"
	Deleted ChangeKind = "DELETED"
	// Withheld is a change to being held or hidden, and Restored one back to being live.
	Withheld ChangeKind = "WITHHELD"
	Restored ChangeKind = "RESTORED"
	// Disowned is the loss of its author, whose account has ended.
	Disowned ChangeKind = "DISOWNED"
)

// ThreadChange is one write to an article's comments. It holds no text, so that a deleted comment's text
// cannot linger in a stream.
type ThreadChange struct {
	Article ArticleRef `json:"article"`
	// Comments.Version rises by one with every change, edits included.
	Comments Count      `json:"comments"`
	Kind     ChangeKind `json:"kind,omitempty"`
	// Comment is the one that was changed, and State is where it now stands. Use Subject for the former.
	Comment ids.ID           `json:"comment,omitempty"`
	State   visibility.State `json:"state,omitempty"`
	// Affected is what readers of the thread see change: the comment, and the placeholders that came or went with it.
	Affected []ids.ID `json:"affected,omitempty"`
	Parties
	// Uploads is those that a new or edited comment shows.
	Uploads []upload.Name `json:"uploads,omitempty"`
	// HasAtSign says that the text which was created or edited has an @, without which it mentions nobody.
	HasAtSign bool `json:"hasAtSign,omitempty"`
	// IsReply is true below a parent, even one that has no author.
	IsReply bool `json:"isReply,omitempty"`
	// Approved tells a comment that is restored from a hold from one that was hidden.
	Approved bool `json:"approved,omitempty"`
	// Closed marks the last change: the article was deleted.
	Closed bool `json:"closed,omitempty"`
}

// Subject is the comment that was changed, or zero if none was. The first release's events name it only in Affected.
func (c ThreadChange) Subject() CommentRef {
	if c.Comment == 0 && len(c.Affected) > 0 {
		return CommentRef{ID: c.Affected[0], Article: c.Article.ID}
	}
	return CommentRef{ID: c.Comment, Article: c.Article.ID}
}

// Parties is who did something to a comment, and whom that concerns. All are zero if no person did it, and in
// the first release's events.
type Parties struct {
	Actor         ids.ID `json:"actor,omitempty"`
	Author        ids.ID `json:"author,omitempty"`
	ArticleAuthor ids.ID `json:"articleAuthor,omitempty"`
	// ParentAuthor is zero unless the comment is a reply.
	ParentAuthor ids.ID `json:"parentAuthor,omitempty"`
}

// ThreadChanged is sharded by article.
var ThreadChanged = stream.Topic[ThreadChange]{Name: "thread_changed", Projector: "read", Batched: true}
