package index

import (
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/ids"
)

// Document is a post at one revision.
//
// A comment stands where its article does: it is found only while the article's own document is Live, and on
// that document's board. So to move, hide or restore a whole thread, put its article.
type Document struct {
	Entry
	// Title and Body are ignored unless the document is Live.
	Title, Body Field
}

// Entry is what an engine remembers of a post, even of one whose text it has dropped.
type Entry struct {
	Post     event.PostRef
	Revision int
	// State is the post's own. Any but Live drops its text. Deleted is final, applies at any revision, and also
	// drops an article's comments with their entries.
	State visibility.State
	// Board is the one that an article is on now, and is zero for a comment. Both it and Author are zero unless
	// the post is Live.
	Board  ids.ID
	Author ids.ID
}

// Field is an analysed title or body.
type Field struct {
	// Terms has the term at each position. A term has at most 80 bytes, and no white space. Its ASCII
	// characters are lower-case letters, digits, "~" and "^".
	Terms []string
	// Length is how much text there is, for ranking. Several terms can stand for the same text.
	Length int
}

// Removal is the document of a post that is not Live.
func Removal(post event.PostRef, revision int, state visibility.State) Document {
	return Document{Entry: Entry{Post: post, Revision: revision, State: state}}
}

// ArticleID is the ID of the post itself, or of the article that it comments on.
func ArticleID(post event.PostRef) ids.ID {
	if post.IsComment {
		return post.Shard
	}
	return post.ID
}
