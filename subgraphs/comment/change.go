package comment

import (
	"context"
	"slices"
	"sync"
	"weak"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/internal/budget"
	"madang/internal/ids"
)

// Change is something that happened to a comment. All who watch the thread share it.
type Change struct {
	Kind event.ChangeKind
	// Ref is zero if only the article has changed.
	Ref     event.CommentRef
	article *call.ArticleState

	// Either short is the comment itself, or its body is long and loadLong is set.
	short *Comment
	// A slow subscriber can be hundreds of changes behind, which is too many long bodies to hold. So loadLong
	// reads one only when it is sent, and long keeps it only while some subscriber still uses it.
	loadLong func(context.Context) (*Comment, error)
	mu       sync.Mutex
	long     weak.Pointer[Comment]
}

func (s *Service) loadChange(ctx context.Context, kind event.ChangeKind, article *call.ArticleState, id ids.ID) (*Change, error) {
	change, bodies := &Change{Kind: kind, Ref: event.CommentRef{ID: id, Article: article.ID}, article: article}, bodyLoader(s.db.Read, article.ID)
	rows, err := bodies.Start(ctx, func(short func(*sql.Selector)) ([]*commentdb.Comment, error) {
		return shownIn(s.db.Read, article.ID).Where(comment.ID(id), short).All(ctx)
	})
	if len(rows) == 0 || !bodies.IsLong(rows[0]) {
		change.short = first(s.commentsOf(article, rows))
		return change, err
	}
	change.loadLong = func(ctx context.Context) (*Comment, error) {
		ctx, cancel := context.WithTimeout(ctx, loadTimeout)
		defer cancel()
		whole, err := bodies.Reread(ctx, []ids.ID{id})
		return first(s.commentsOf(article, slices.DeleteFunc(whole, func(row *commentdb.Comment) bool { return row.Absent }))), err
	}
	return change, nil
}

// Comment is the comment as it stands now, and nil if its thread does not show it.
func (c *Change) Comment(ctx context.Context) (*Comment, error) {
	if c.loadLong == nil {
		return c.short, nil
	}
	if err := budget.SpendTurn(ctx); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if shared := c.long.Value(); shared != nil {
		return shared, nil
	}
	loaded, err := c.loadLong(ctx)
	c.long = weak.Make(loaded)
	return loaded, err
}
