package moderation

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/moderationdb/stored"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/text"
)

const maxPosts = 100

// Hide takes posts out of sight, as one action.
func (s *Service) Hide(ctx context.Context, by viewer.Viewer, posts []event.PostRef, typedReason *string) (*Action, error) {
	reason, badReason := text.Optional("reason", typedReason, event.MaxReason)
	if err := cmp.Or(by.MustSignIn(), graph.CheckRange("postIds", len(posts), maxPosts), badReason); err != nil {
		return nil, err
	}
	seen, err := s.requireAll(ctx, by, batch.Distinct(posts)...)
	if err := cmp.Or(err, by.MayModerate()); err != nil {
		return nil, err
	}
	return s.take(ctx, Action{
		Kind: string(event.Hide), ActorID: by.User, Reason: reason,
		Posts: batch.Map(seen, func(post seenPost) stored.Post { return named(post.Post, post.Author) }),
	})
}

// Approve makes held posts live. It passes over the others, also those that have been deleted since staff saw the queue.
// versions, unless nil, is those that staff have read.
func (s *Service) Approve(ctx context.Context, by viewer.Viewer, posts []event.PostRef, versions []int) (*Action, error) {
	if err := cmp.Or(by.MustSignIn(), graph.CheckRange("postIds", len(posts), maxPosts)); err != nil {
		return nil, err
	}
	if versions != nil && len(versions) != len(posts) {
		return nil, fault.Malformed("expectedVersions", "expectedVersions must have one version for each of postIds")
	}
	seen, err := s.seen(ctx, by, batch.Distinct(posts))
	if len(seen) == 0 {
		return nil, cmp.Or(err, errNoPost(posts[0]))
	}
	if err := by.MayModerate(); err != nil {
		return nil, err
	}
	for _, post := range seen {
		if versions == nil || post.State != visibility.Held {
			continue
		}
		if err := fault.CheckVersion(versions[slices.Index(posts, post.Post)], post.Version); err != nil {
			return nil, err
		}
	}
	return s.take(ctx, Action{Kind: string(event.Approve), ActorID: by.User, Posts: batch.Map(seen, func(post seenPost) stored.Post {
		approved := named(post.Post, post.Author)
		if post.State == visibility.Held {
			approved.HeldVersion = post.Version
		}
		return approved
	})})
}
