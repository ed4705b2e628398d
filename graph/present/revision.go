package present

import (
	"context"
	"time"

	"madang/graph"
)

// Revision is an earlier version of an article or a comment.
type Revision struct {
	Version   int
	Title     *string
	Markdown  string
	CreatedAt time.Time
}

// Body is the Markdown, as it was then.
func (r *Revision) Body(ctx context.Context) (string, error) { return graph.LongText(ctx, r.Markdown) }
