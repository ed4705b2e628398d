package comment

import (
	"cmp"
	"context"
	"errors"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/thread"
	"madang/internal/batch"
	"madang/internal/ids"
)

// stateOf is the one place that says where a comment stands.
func stateOf(row *commentdb.Comment) visibility.State {
	return visibility.StateOf(row.Deleted, row.Held, row.Marks)
}

// isWithheld is the value of that column.
func isWithheld(row *commentdb.Comment) bool { return row.Held || row.Marks.Hide() }

// listedSQL selects the rows whose state is listed. It can use an index, which ent's "NOT deleted" cannot.
const listedSQL = "deleted = 0 AND withheld = 0"

func isListed(query *sql.Selector) { query.Where(sql.ExprP(listedSQL)) }

// sightOf applies the rule. Nobody sees more of a comment than of its article.
func sightOf(by viewer.Viewer, article *call.ArticleState, row *commentdb.Comment) visibility.Sight {
	return min(article.Sight(by), visibility.Of(by, visibility.Post{Readers: article.Readers, State: stateOf(row), Author: row.AuthorID}))
}

// existsFor reports whether the viewer gets a comment whole, or at least its placeholder.
func existsFor(by viewer.Viewer, article *call.ArticleState, row *commentdb.Comment) bool {
	return !row.Absent || sightOf(by, article, row) != visibility.None
}

// findSeen finds a comment of which the viewer gets more than a placeholder.
func findSeen(ctx context.Context, db *commentdb.Client, by viewer.Viewer, article *call.ArticleState, ref event.CommentRef) (*commentdb.Comment, error) {
	row, err := find(ctx, db, ref)
	if err == nil && sightOf(by, article, row) == visibility.None {
		return nil, call.ErrNoComment
	}
	return row, err
}

// SeenArticles leaves a nil in the place of each article that the viewer does not see.
func (s *Service) SeenArticles(ctx context.Context, by viewer.Viewer, articles []event.ArticleRef) []batch.Result[call.ArticleState] {
	states, err := call.ArticleStates(ctx, s.peers, articles)
	results := make([]batch.Result[call.ArticleState], len(articles))
	for i := range results {
		if err != nil {
			results[i].Err = err
		} else if states[i].Sight(by) != visibility.None {
			results[i].Value = states[i]
		}
	}
	return results
}

// articleOf finds the article that a comment's ID points at. Unless the viewer sees that at this moment, there
// is no such comment.
func (s *Service) articleOf(ctx context.Context, by viewer.Viewer, ref event.CommentRef) (*call.ArticleState, error) {
	row, err := s.db.Read.Thread.Get(ctx, ref.Article)
	if commentdb.IsNotFound(err) {
		return nil, call.ErrNoComment
	} else if err != nil {
		return nil, err
	}
	article, err := call.RequireArticle(ctx, call.CheckArticle.Via(s.peers), by, threadRef(row))
	if errors.Is(err, call.ErrNoArticle) {
		return nil, call.ErrNoComment
	}
	return article, err
}

// articlesOf is articleOf for a page, from the cache. It leaves out those that the viewer does not see.
func (s *Service) articlesOf(ctx context.Context, by viewer.Viewer, articles []ids.ID) (map[ids.ID]*call.ArticleState, error) {
	rows, err := s.db.Read.Thread.Query().Where(thread.IDIn(batch.Distinct(articles)...)).All(ctx)
	if err != nil {
		return nil, err
	}
	seen := make(map[ids.ID]*call.ArticleState, len(rows))
	for _, article := range s.SeenArticles(ctx, by, batch.Map(rows, threadRef)) {
		if article.Err != nil {
			return nil, article.Err
		}
		if article.Value != nil {
			seen[article.Value.ID] = article.Value
		}
	}
	return seen, nil
}

var stateColumns = []string{
	comment.FieldArticleID, comment.FieldAuthorID, comment.FieldVersion, comment.FieldDeleted, comment.FieldHeld, comment.FieldMarks, comment.FieldAbsent,
}

func (s *Service) checkComment(ctx context.Context, query call.CommentQuery) (*call.CommentState, error) {
	article, err := s.articleOf(ctx, query.By, query.Comment)
	if errors.Is(err, call.ErrNoComment) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	row, err := s.db.Read.Comment.Query().Where(matchingRef(query.Comment)).Select(stateColumns...).Only(ctx)
	if err != nil || !existsFor(query.By, article, row) {
		return nil, commentdb.MaskNotFound(err)
	}
	return &call.CommentState{Article: article.ArticleRef, Author: row.AuthorID, Sight: sightOf(query.By, article, row), Archived: article.Archived}, nil
}

func (s *Service) commentStates(ctx context.Context, refs []event.CommentRef) ([]visibility.Post, error) {
	rows, err := s.db.Read.Comment.Query().Where(matchingRefs(refs)).Select(stateColumns...).All(ctx)
	found := batch.Align(refs, rows, func(row *commentdb.Comment) (event.CommentRef, visibility.Post) {
		return refOf(row), visibility.Post{State: stateOf(row), Author: row.AuthorID}
	})
	return batch.Map(found, func(post *visibility.Post) visibility.Post {
		return *cmp.Or(post, &visibility.Post{State: visibility.Deleted})
	}), err
}
