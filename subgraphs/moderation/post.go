package moderation

import (
	"context"
	"slices"
	"strings"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/ids"
)

func isComment(post event.PostRef) bool { return post.IsComment }

func errNoPost(post event.PostRef) error {
	if post.IsComment {
		return call.ErrNoComment
	}
	return call.ErrNoArticle
}

// keyOf is a post in a column or a cursor. Keys sort by the posts' times. An article and a comment can have
// the same ID, as different databases make them.
func keyOf(post event.PostRef) string {
	if post.IsComment {
		return ids.Join(post.ID, post.Shard) + "c"
	}
	return ids.Join(post.ID, post.Shard) + "a"
}

// postOf reverses keyOf, and gives the zero value for any other text.
func postOf(key string) (post event.PostRef) {
	if ids.Split(key[:max(0, len(key)-1)], &post.ID, &post.Shard) {
		post.IsComment = strings.HasSuffix(key, "c")
	}
	return post
}

// standings asks the owners. It leaves out the posts that are deleted, or never were.
func (s *Service) standings(ctx context.Context, posts []event.PostRef) (map[event.PostRef]*call.Standing, error) {
	found := make(map[event.PostRef]*call.Standing, len(posts))
	for _, alike := range batch.Group(posts, isComment) {
		answers, err := call.OwnerOf(alike[0].IsComment).Standings.Do(ctx, s.peers, alike)
		if err != nil {
			return nil, err
		}
		for _, standing := range answers {
			if standing != nil {
				found[standing.Post] = standing
			}
		}
	}
	return found, nil
}

// seenPost is a post of which the viewer gets more than a placeholder.
type seenPost struct {
	*call.Standing
	sight visibility.Sight
}

// seen keeps those of the posts that the viewer sees, in their order.
func (s *Service) seen(ctx context.Context, by viewer.Viewer, posts []event.PostRef) (seen []seenPost, err error) {
	found, err := s.standings(ctx, posts)
	if len(found) == 0 || err != nil {
		return nil, err
	}
	posts = slices.DeleteFunc(slices.Clone(posts), func(post event.PostRef) bool { return found[post] == nil })
	articles, err := call.LoadArticleStates.Do(ctx, s.peers, batch.Map(posts, func(post event.PostRef) event.ArticleRef { return found[post].Article }))
	for i, article := range articles {
		post := found[posts[i]]
		if sight := min(article.Sight(by), visibility.Of(by, visibility.Post{State: post.State, Author: post.Author})); sight != visibility.None {
			seen = append(seen, seenPost{post, sight})
		}
	}
	return seen, err
}

// requireAll fails unless the viewer sees every one of the posts.
func (s *Service) requireAll(ctx context.Context, by viewer.Viewer, posts ...event.PostRef) ([]seenPost, error) {
	seen, err := s.seen(ctx, by, posts)
	if err != nil {
		return nil, err
	}
	for i, post := range posts {
		if i == len(seen) || seen[i].Post != post {
			return nil, errNoPost(post)
		}
	}
	return seen, nil
}
