package search

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/panics"
	"madang/subgraphs/search/index"
)

func isComment(post event.PostRef) bool { return post.IsComment }

func byKind(posts []event.PostRef) (articles, comments []event.PostRef) {
	return slices.DeleteFunc(slices.Clone(posts), isComment), slices.DeleteFunc(slices.Clone(posts), func(post event.PostRef) bool { return !post.IsComment })
}

// texts asks both owners at once, about call.MaxTexts posts at most. It has a slot for each, nil where that is gone.
func (s *Service) texts(ctx context.Context, posts []event.PostRef) ([]*call.Text, error) {
	texts := make([]*call.Text, len(posts))
	asking, ctx := errgroup.WithContext(ctx)
	for _, ofKind := range batch.Group(posts, isComment) {
		owner := call.OwnerOf(ofKind[0].IsComment)
		asking.Go(func() error {
			return panics.Catch(func() error {
				found, err := owner.Texts.Do(ctx, s.peers, ofKind)
				for i, text := range found {
					texts[slices.Index(posts, ofKind[i])] = text
				}
				return err
			})
		})
	}
	return texts, asking.Wait()
}

// wanted is what the index should have for each post. It reads no text.
func (s *Service) wanted(ctx context.Context, posts []event.PostRef) (map[event.PostRef]index.Entry, error) {
	entries := make(map[event.PostRef]index.Entry, len(posts))
	for _, post := range posts {
		entries[post] = goneEntry(post)
	}
	articles, comments := byKind(posts)
	if len(articles) > 0 {
		found, err := call.LoadArticles.Do(ctx, s.peers, batch.Map(articles, event.PostRef.Article))
		if err != nil {
			return nil, err
		}
		for _, article := range found {
			if article != nil {
				entries[article.Post()] = articleEntry(article)
			}
		}
	}
	if len(comments) > 0 {
		found, err := call.Comments.Standings.Do(ctx, s.peers, comments)
		if err != nil {
			return nil, err
		}
		for _, comment := range found {
			if comment != nil {
				entries[comment.Post] = commentEntry(comment)
			}
		}
	}
	return entries, nil
}

func titleOf(text *call.Text) string {
	if text.Summary == nil {
		return ""
	}
	return text.Summary.Title
}
