package article

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/articledb"
	"madang/ent/articledb/revision"
	"madang/internal/batch"
	"madang/internal/ids"
)

func (s *Service) earlierBodies(ctx context.Context, posts []event.PostRef) ([][]string, error) {
	theirs := revision.Or(batch.Map(batch.Map(posts, event.PostRef.Article), revisionsOf)...)
	rows, err := revisionLoader(s.db.Read, theirs).Load(ctx, func(short func(*sql.Selector)) ([]*articledb.Revision, error) {
		return s.db.Read.Revision.Query().Where(theirs, revision.BodyContains(upload.Prefix), short).All(ctx)
	})
	bodies := map[ids.ID][]string{}
	for _, row := range rows {
		bodies[row.ArticleID] = append(bodies[row.ArticleID], row.Body)
	}
	return batch.Map(posts, func(post event.PostRef) []string { return bodies[post.ID] }), err
}
