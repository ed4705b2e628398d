package comment

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/commentdb"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/panics"
)

// Find returns a comment or its placeholder, or nil if the viewer gets neither.
func (s *Service) Find(ctx context.Context, by viewer.Viewer, ref event.CommentRef) (*Comment, error) {
	article, err := s.FindArticle(ctx, by, ref)
	if article == nil || err != nil {
		return nil, err
	}
	found, err := s.loadAll(ctx, by, map[ids.ID]*call.ArticleState{article.ID: article}, []event.CommentRef{ref})
	return found[ref], err
}

// FindArticle returns the article that a comment is or was on, or nil if the viewer does not see that.
func (s *Service) FindArticle(ctx context.Context, by viewer.Viewer, ref event.CommentRef) (*call.ArticleState, error) {
	article, err := s.articleOf(ctx, by, ref)
	if errors.Is(err, call.ErrNoComment) {
		return nil, nil
	}
	return article, err
}

// FindAll is Find for the references that other subgraphs hand out. It takes the same few round trips
// however many threads they are in.
func (s *Service) FindAll(ctx context.Context, by viewer.Viewer, refs []event.CommentRef) []batch.Result[Comment] {
	var (
		asking   errgroup.Group
		articles map[ids.ID]*call.ArticleState
	)
	asking.Go(func() error {
		return panics.Catch(func() (err error) {
			articles, err = s.articlesOf(ctx, by, batch.Map(refs, func(ref event.CommentRef) ids.ID { return ref.Article }))
			return err
		})
	})
	rows, err := s.loadRows(ctx, refs)
	var found map[event.CommentRef]*Comment
	if err = cmp.Or(asking.Wait(), err); err == nil {
		found = s.existingFor(by, articles, rows)
	}
	return batch.Map(refs, func(ref event.CommentRef) batch.Result[Comment] {
		return batch.Result[Comment]{Value: found[ref], Err: err}
	})
}

// loadAll reads those of the comments that are in the given articles, and exist for the viewer.
func (s *Service) loadAll(ctx context.Context, by viewer.Viewer, articles map[ids.ID]*call.ArticleState, refs []event.CommentRef) (map[event.CommentRef]*Comment, error) {
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref event.CommentRef) bool { return articles[ref.Article] == nil })
	if len(refs) == 0 {
		return nil, nil
	}
	rows, err := s.loadRows(ctx, refs)
	if err != nil {
		return nil, err
	}
	return s.existingFor(by, articles, rows), nil
}

func (s *Service) existingFor(by viewer.Viewer, articles map[ids.ID]*call.ArticleState, rows []*commentdb.Comment) map[event.CommentRef]*Comment {
	found := make(map[event.CommentRef]*Comment, len(rows))
	for _, row := range rows {
		if article := articles[row.ArticleID]; article != nil && existsFor(by, article, row) {
			found[refOf(row)] = s.commentOf(article, row)
		}
	}
	return found
}
