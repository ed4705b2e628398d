package comment

import (
	"context"
	"sync"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/predicate"
	"madang/graph"
	"madang/internal/ids"
	"madang/internal/panics"
	"madang/internal/store/shardkey"
	"madang/internal/store/sqldb"
)

// Comment is a comment, or a placeholder, in its thread.
type Comment struct {
	*commentdb.Comment
	Article  *call.ArticleState
	position *sharedPosition
	index    int
}

// IsWhole reports whether the viewer gets more than a placeholder.
func (c *Comment) IsWhole(by viewer.Viewer) bool {
	return sightOf(by, c.Article, c.Comment) != visibility.None
}

// State is where it stands for the viewer, to whom a placeholder does not say why it is one.
func (c *Comment) State(by viewer.Viewer) visibility.State {
	if !c.IsWhole(by) {
		return visibility.Deleted
	}
	return stateOf(c.Comment)
}

// sharedPosition is how many comments come before a run of consecutive ones. It is counted once, when the
// first of them is asked for its page number, and each adds its own index.
type sharedPosition struct {
	once   sync.Once
	count  func(context.Context) (int, error)
	before int
	err    error
}

// PageNumber is the numbered page of the given size that holds the comment.
func (c *Comment) PageNumber(ctx context.Context, size int) (int, error) {
	if err := graph.CheckRange("size", size, graph.MaxPageSize); err != nil {
		return 0, err
	}
	// A thread's subscribers share this comment, so the count must not be cancelled when the one who asked
	// first disconnects.
	c.position.once.Do(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		c.position.before, c.position.err = panics.CatchResult(func() (int, error) { return c.position.count(ctx) })
	})
	return (c.position.before+c.index)/size + 1, c.position.err
}

func first(comments []*Comment) *Comment {
	if len(comments) == 0 {
		return nil
	}
	return comments[0]
}

// bodyLoader reads the comments of these articles, without putting too many long bodies in one result.
func bodyLoader(db *commentdb.Client, articles ...ids.ID) sqldb.LongColumn[*commentdb.Comment] {
	return sqldb.LongColumn[*commentdb.Comment]{
		Names: []string{comment.FieldBody},
		ID:    func(row *commentdb.Comment) ids.ID { return row.ID },
		Reread: func(ctx context.Context, comments []ids.ID) ([]*commentdb.Comment, error) {
			return db.Comment.Query().Where(inThreads(articles), comment.IDIn(comments...)).All(ctx)
		},
	}
}

func (s *Service) loadRows(ctx context.Context, refs []event.CommentRef) ([]*commentdb.Comment, error) {
	return bodyLoader(s.db.Read, event.ThreadsOf(refs)...).Load(ctx, func(short func(*sql.Selector)) ([]*commentdb.Comment, error) {
		return s.db.Read.Comment.Query().Where(matchingRefs(refs), short).All(ctx)
	})
}

func (s *Service) commentOf(article *call.ArticleState, row *commentdb.Comment) *Comment {
	return s.commentsOf(article, []*commentdb.Comment{row})[0]
}

// commentsOf wraps rows, which must be consecutive in their thread.
func (s *Service) commentsOf(article *call.ArticleState, rows []*commentdb.Comment) []*Comment {
	shared := &sharedPosition{count: func(ctx context.Context) (int, error) {
		return offsetOf(ctx, s.db.Read, article.ID, rows[0].Path)
	}}
	comments := make([]*Comment, len(rows))
	for i, row := range rows {
		comments[i] = &Comment{Comment: row, Article: article, position: shared, index: i}
	}
	return comments
}

func inThread(db *commentdb.Client, article ids.ID) *commentdb.CommentQuery {
	return db.Comment.Query().Where(comment.ArticleID(article))
}

// shownIn selects the rows that a thread shows. Its condition can use an index.
func shownIn(db *commentdb.Client, article ids.ID) *commentdb.CommentQuery {
	return inThread(db, article).Where(isShown)
}

func isShown(query *sql.Selector) { query.Where(sql.ExprP("absent = 0")) }

// matchingRef selects a comment by its article as well as its ID, so that only one shard is asked.
func matchingRef(ref event.CommentRef) predicate.Comment {
	return comment.And(comment.ArticleID(ref.Article), comment.ID(ref.ID))
}

func matchingRefs(refs []event.CommentRef) predicate.Comment {
	return comment.And(inThreads(event.ThreadsOf(refs)), comment.IDIn(event.CommentIDs(refs)...))
}

// inThreads is for a query by IDs.
func inThreads(articles []ids.ID) predicate.Comment {
	return shardkey.In(comment.FieldArticleID, articles)
}

func refOf(row *commentdb.Comment) event.CommentRef {
	return event.CommentRef{ID: row.ID, Article: row.ArticleID}
}

func parentOf(row *commentdb.Comment) event.CommentRef {
	return event.CommentRef{ID: row.ParentID, Article: row.ArticleID}
}

func find(ctx context.Context, db *commentdb.Client, ref event.CommentRef) (*commentdb.Comment, error) {
	row, err := db.Comment.Query().Where(matchingRef(ref)).Only(ctx)
	if commentdb.IsNotFound(err) {
		return nil, call.ErrNoComment
	}
	return row, err
}
