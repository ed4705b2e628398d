package read

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// NewerSlice reads a board upwards from a position, oldest first. A window is read only downwards, so it asks the owner.
func (s *Service) NewerSlice(ctx context.Context, by viewer.Viewer, board ids.ID, slice graph.Slice) (graph.Stretch[Article], error) {
	return graph.Fill(ctx, slice, func(after string, limit int) (graph.Stretch[Article], error) {
		wanted := call.NewerRange{Board: board, Limit: limit}
		ids.Split(after, &wanted.Than)
		articles, err := call.ListNewer.Do(ctx, s.peers, wanted)
		if err != nil {
			return graph.Stretch[Article]{}, err
		}
		positions := batch.Map(articles, func(article event.ArticleRef) string { return ids.Join(article.ID) })
		return s.keepListed(ctx, by, board, call.Recent{Articles: articles, Positions: positions, Next: graph.NextAfter(positions, limit)})
	})
}
