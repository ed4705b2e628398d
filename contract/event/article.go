package event

import (
	"cmp"
	"time"

	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// ArticleRef names an article together with its shard key, the board that it was posted to.
// The zero value names nothing.
type ArticleRef struct {
	ID    ids.ID `json:"id"`
	Board ids.ID `json:"board"`
}

// ArticleIDs drops the shard keys.
func ArticleIDs(refs []ArticleRef) []ids.ID {
	return batch.Map(refs, func(ref ArticleRef) ids.ID { return ref.ID })
}

// Article is what a list shows of an article: everything but its body.
type Article struct {
	ArticleRef
	// Version counts edits, and is an editor's lock. Changes counts all else, such as moves.
	Version int `json:"version"`
	Changes int `json:"changes,omitempty"`
	// MovedTo is zero while it is on the board that it was posted to. Use CurrentBoard.
	MovedTo ids.ID `json:"movedTo,omitempty"`
	// Deleted and Withheld are how its state is stored. Use State.
	Deleted     bool             `json:"deleted,omitempty"`
	Withheld    visibility.State `json:"withheld,omitempty"`
	Locked      bool             `json:"locked,omitempty"`
	Author      ids.ID           `json:"author"`
	Title       string           `json:"title,omitempty"`
	Excerpt     string           `json:"excerpt,omitempty"`
	Attachments []Attachment     `json:"attachments,omitempty"`
	EditedAt    *time.Time       `json:"editedAt,omitempty"`
	// BodyImage is the first upload that the body shows.
	BodyImage upload.Name `json:"bodyImage,omitempty"`
	// Only an imported article can have these: a time that its ID cannot hold, and a name in place of an author.
	CreatedAt  *time.Time `json:"createdAt,omitempty"`
	AuthorName string     `json:"authorName,omitempty"`
}

// Revision rises with every change, and so tells the newer of two events or copies.
func (a *Article) Revision() int { return a.Version + a.Changes }

// CurrentBoard is the board that it is on. Board stays its shard key.
func (a *Article) CurrentBoard() ids.ID { return cmp.Or(a.MovedTo, a.Board) }

// State is for the rule of who sees it.
func (a *Article) State() visibility.State {
	if a.Deleted {
		return visibility.Deleted
	}
	return a.Withheld
}

// Attachment is an upload, or an image on another site.
type Attachment struct {
	URL string  `json:"url"`
	Alt *string `json:"alt,omitempty"`
}

// ArticleChange is an article after any change.
type ArticleChange struct {
	Article Article `json:"article"`
	// Body is empty after a delete, and may be after a change that is no edit.
	Body string `json:"body,omitempty"`
	// Actor is who made the change. The first release's events have none.
	Actor ids.ID `json:"actor,omitempty"`
	// Before is nil unless the change took it to another board or state.
	Before *Place `json:"before,omitempty"`
	// BoardCount is that of the board that it was posted to. It is nil if the change left that alone.
	BoardCount *Count `json:"boardCount,omitempty"`
}

// Place is where an article stood.
type Place struct {
	Board ids.ID           `json:"board"`
	State visibility.State `json:"state,omitempty"`
}

// IsCreate reports whether this is the article's first event.
func (c ArticleChange) IsCreate() bool { return c.Article.Revision() == 1 }

// The announcements about an article.
const (
	// CountsChanged means that a count has moved.
	CountsChanged stream.Signal = "counts"
	// SightChanged means that other viewers may see it than before. About zero, it is for all articles.
	SightChanged stream.Signal = "sight"
)

// ArticleChanged is sharded by board.
var ArticleChanged = stream.Topic[ArticleChange]{Name: "article_changed", Projector: "read", Batched: true, Large: true}
