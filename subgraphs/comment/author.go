package comment

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// AuthorList is a user's comments by cursor. A position is a comment's ID.
var AuthorList = graph.ListByID("written")

// ByAuthor reads those of a user's comments that are listed for the viewer, newest first. An index by author
// is exact at once, and is one query on each shard at any depth.
func (s *Service) ByAuthor(ctx context.Context, by viewer.Viewer, author ids.ID, slice graph.Slice) (graph.Stretch[Comment], error) {
	return graph.Fill(ctx, slice, func(after string, limit int) (stretch graph.Stretch[Comment], err error) {
		before := ids.Max
		if after != "" {
			ids.Split(after, &before)
		}
		rows, err := s.db.Read.Comment.Query().Where(comment.AuthorID(author), isListed, comment.IDLT(before)).
			Order(comment.ByID(sql.OrderDesc())).Limit(limit).Select(stateColumns...).All(ctx)
		if len(rows) == 0 || err != nil {
			return stretch, err
		}
		articles, err := s.articlesOf(ctx, by, batch.Map(rows, func(row *commentdb.Comment) ids.ID { return row.ArticleID }))
		if err != nil {
			return stretch, err
		}
		stretch.Next = graph.NextAfter(batch.Map(rows, func(row *commentdb.Comment) string { return row.ID.String() }), limit)
		rows = slices.DeleteFunc(rows, func(row *commentdb.Comment) bool {
			return articles[row.ArticleID] == nil || sightOf(by, articles[row.ArticleID], row) != visibility.Listed
		})
		// Bodies are read for one page at most.
		if len(rows) > slice.Limit() {
			rows = rows[:slice.Limit()]
			stretch.Next = rows[len(rows)-1].ID.String()
		}
		found, err := s.loadAll(ctx, by, articles, batch.Map(rows, refOf))
		for _, row := range rows {
			if whole := found[refOf(row)]; whole != nil && whole.IsWhole(by) {
				stretch.Add(row.ID.String(), batch.Result[Comment]{Value: whole})
			}
		}
		return stretch, err
	})
}
