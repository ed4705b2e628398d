package opensearch

import (
	"strings"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

const (
	titleField, bodyField    = "title", "body"
	articleRole, commentRole = "article", "comment"
	// finalVersion is that of a deleted post, which no revision passes.
	finalVersion = int64(1) << 62
)

// source is a document as the server has it. It gives back all but the text.
type source struct {
	// ID is a number, to sort by. Other IDs are only compared, which is quicker for a keyword.
	ID int64 `json:"id"`
	// Comment is 1 for a comment.
	Comment  int              `json:"comment"`
	Shard    int64            `json:"shard,string"`
	Revision int              `json:"revision"`
	State    visibility.State `json:"state,omitempty"`
	// Board is there only for an article that is live.
	Board  int64  `json:"board,string,omitempty"`
	Author int64  `json:"author,string,omitempty"`
	Thread role   `json:"thread"`
	Title  string `json:"title,omitempty"`
	Body   string `json:"body,omitempty"`
}

type role struct {
	Name   string `json:"name"`
	Parent string `json:"parent,omitempty"`
}

func sourceOf(document index.Document) source {
	post := document.Post
	s := source{ID: int64(post.ID), Shard: int64(post.Shard), Revision: document.Revision, State: document.State, Thread: role{Name: articleRole}}
	if post.IsComment {
		s.Comment, s.Thread = 1, role{Name: commentRole, Parent: keyOf(articleOf(post)).ID}
	}
	if document.State == visibility.Live {
		s.Board, s.Author = int64(document.Board), int64(document.Author)
		s.Title, s.Body = strings.Join(document.Title.Terms, " "), strings.Join(document.Body.Terms, " ")
	}
	return s
}

func (s source) entry() index.Entry {
	return index.Entry{
		Post:     event.PostRef{ID: ids.ID(s.ID), Shard: ids.ID(s.Shard), IsComment: s.Comment == 1},
		Revision: s.Revision, State: s.State, Board: ids.ID(s.Board), Author: ids.ID(s.Author),
	}
}

// key finds a document. A thread is routed to one shard, as a join needs.
type key struct {
	ID      string `json:"_id"`
	Routing string `json:"routing"`
}

// keyOf leaves out an article's own shard key, which its comments do not know.
func keyOf(post event.PostRef) key {
	prefix := "a"
	if post.IsComment {
		prefix = "c"
	}
	return key{ID: prefix + post.ID.String(), Routing: index.ArticleID(post).String()}
}

// articleOf is enough of a post's article for keyOf.
func articleOf(post event.PostRef) event.PostRef { return event.PostRef{ID: index.ArticleID(post)} }
