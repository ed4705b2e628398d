package article

import (
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/internal/batch"
	"madang/internal/text/markdown"
)

// A row says which markdown.Rules made its excerpt. One from older rules is made again when it is
// first read, and saved a moment later. So an upgrade has no pass over the table to wait for or to
// resume, and a save that is lost only means that the next read makes the excerpt again.

const (
	maxUnsavedExcerpts = 1000
	// bodiesPerQuery bounds the text that one read holds while it makes excerpts.
	bodiesPerQuery = 20
)

type remadeExcerpt struct {
	article event.ArticleRef
	version int
	text    string
}

func hasCurrentExcerpt(row *articledb.Article) bool {
	return row.Deleted || row.ExcerptRules >= markdown.Rules
}

// remakeExcerpts brings up to date the excerpts of rows that were read without their bodies.
func (s *Service) remakeExcerpts(ctx context.Context, rows []*articledb.Article) error {
	for outdated := range slices.Chunk(slices.DeleteFunc(slices.Clone(rows), hasCurrentExcerpt), bodiesPerQuery) {
		bodies, err := s.loadBodies(ctx, batch.Map(outdated, refOf))
		if err != nil {
			return err
		}
		for i, row := range outdated {
			if bodies[i] == nil || bodies[i].Version != row.Version {
				continue // It was edited between the two reads, and the edit's event has a new excerpt.
			}
			row.Excerpt = upload.Excerpt(bodies[i].Markdown)
			select {
			case s.unsavedExcerpts <- remadeExcerpt{refOf(row), row.Version, row.Excerpt}:
			default: // The queue is full. The next read makes this excerpt again.
			}
		}
	}
	return nil
}

// saveExcerpt stores one remade excerpt, unless the article was edited since. It needs no event, because the
// read subgraph reloads its cached copy within a minute.
func (s *Service) saveExcerpt(ctx context.Context) (more bool, err error) {
	select {
	case remade := <-s.unsavedExcerpts:
		return true, s.db.Autocommit.Article.Update().
			Where(article.ID(remade.article.ID), article.BoardID(remade.article.Board), article.Version(remade.version)).
			SetExcerpt(remade.text).SetExcerptRules(markdown.Rules).Exec(ctx)
	default:
		return false, nil
	}
}
