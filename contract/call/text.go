package call

import (
	"time"

	"madang/contract/event"
)

// MaxTexts is how many posts one call of Texts may name, so that the longest of them fit one answer.
const MaxTexts = 100

// Text is a post as it now is, for those who derive something from what it says.
type Text struct {
	Standing
	Body string `json:"body"`
	// CreatedAt is nil unless the post's ID cannot hold it.
	CreatedAt *time.Time `json:"createdAt,omitempty"`
	// Summary is nil for a comment. It has an article's title, attachments, board and revision.
	Summary *event.Article `json:"summary,omitempty"`
}
