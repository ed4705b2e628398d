package api

import (
	"context"
	"errors"
	"time"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/hot"
)

type resolver struct{ lists *hot.Service }

func (r resolver) Query() QueryResolver { return r }

func (r resolver) HotArticles(ctx context.Context, date *time.Time, boardID *string, first int) (*HotList, error) {
	var board *ids.ID
	if boardID != nil {
		board = new(graph.ParseBoardID(*boardID))
	}
	top, err := r.lists.Top(ctx, viewer.From(ctx), date, board, first)
	if errors.Is(err, call.ErrNoBoard) {
		return nil, nil
	}
	return &HotList{Nodes: batch.Map(top, func(ranked hot.Ranked) *HotArticle {
		return &HotArticle{Score: ranked.Score, Article: &Article{ID: graph.ArticleID(ranked.Article)}}
	})}, err
}
