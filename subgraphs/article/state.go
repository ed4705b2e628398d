package article

import (
	"cmp"
	"context"
	"fmt"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// stateColumns is all that summaryOf needs to tell an article's state and board.
var stateColumns = []string{
	article.FieldBoardID, article.FieldAuthorID, article.FieldVersion, article.FieldChanges, article.FieldMovedTo, article.FieldDeleted,
	article.FieldLocked, article.FieldHeld, article.FieldMarks,
}

func (s *Service) checkArticle(ctx context.Context, ref event.ArticleRef) (*call.ArticleState, error) {
	states, err := s.loadStates(ctx, []event.ArticleRef{ref})
	if err != nil {
		return nil, err
	}
	return states[0], nil
}

func (s *Service) loadStates(ctx context.Context, refs []event.ArticleRef) ([]*call.ArticleState, error) {
	states, err := s.statesOf(ctx, s.db.Read.Article.Query().Where(matchingRefs(refs)))
	return batch.Align(refs, states, func(state call.ArticleState) (event.ArticleRef, call.ArticleState) { return state.ArticleRef, state }), err
}

func (s *Service) scanArticles(ctx context.Context, scan call.Scan) ([]call.ArticleState, error) {
	return s.statesOf(ctx, s.db.Read.Article.Query().Where(article.IDGT(scan.After), article.IDLT(cmp.Or(scan.Before, ids.Max))).
		Order(article.ByID(sql.OrderDesc())).Limit(scan.Limit))
}

// statesOf reads the boards with a query of their own, as they are on another shard.
func (s *Service) statesOf(ctx context.Context, articles *articledb.ArticleQuery) ([]call.ArticleState, error) {
	rows, err := articles.Select(stateColumns...).All(ctx)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	summaries := batch.Map(rows, summaryOf)
	boards, err := s.loadBoards(ctx, batch.Map(summaries, func(a event.Article) ids.ID { return a.CurrentBoard() }))
	if err != nil {
		return nil, err
	}
	states := make([]call.ArticleState, len(rows))
	for i, board := range boards {
		if board == nil {
			return nil, fmt.Errorf("the board of article %s is missing", graph.ArticleID(summaries[i].ArticleRef))
		}
		states[i] = *call.StateOf(&summaries[i], board)
	}
	return states, nil
}
