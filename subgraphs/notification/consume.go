package notification

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/ids"
)

func (s *Service) tellOfLikes(ctx context.Context, change event.LikeChange) error {
	if change.At < s.horizon() {
		return nil
	}
	var news []*Notification
	for _, liker := range change.Likers {
		if liker.Liked {
			news = append(news, draft(kindLike, change.Author, liker.User, post{change.Article, change.Comment}))
		}
	}
	return s.deliver(ctx, news...)
}

// tellOfFollow passes over an unfollow too, whose Since is zero.
func (s *Service) tellOfFollow(ctx context.Context, follow event.Follow) error {
	if follow.Since < s.horizon() {
		return nil
	}
	return s.deliver(ctx, draft(kindFollow, follow.Followed, follow.Follower, post{}))
}

func (s *Service) tellOfRuling(ctx context.Context, ruling event.Ruling) error {
	if ruling.Action < s.horizon() {
		return nil
	}
	var news []*Notification
	tell := func(user ids.ID, about post) {
		n := draft(kindModeration, user, 0, about)
		n.ActionID, n.ActionKind, n.Reason = ruling.Action, string(ruling.Kind), ruling.Reason
		news = append(news, n)
	}
	var comments []event.PostRef
	for _, subject := range ruling.Subjects {
		if subject.Post.IsComment {
			comments = append(comments, subject.Post)
		} else {
			tell(subject.User, post{article: subject.Post.Article()})
		}
	}
	if len(comments) > 0 {
		// A comment's reference lacks its article's shard key.
		found, err := call.Comments.Standings.Do(ctx, s.peers, comments)
		if err != nil {
			return err
		}
		for _, comment := range slices.DeleteFunc(found, func(c *call.Standing) bool { return c == nil }) {
			tell(comment.Author, post{comment.Article, comment.Post.ID})
		}
	}
	return s.deliver(ctx, news...)
}

func (s *Service) followBlock(_ context.Context, change event.BlockChange) error {
	s.announce(change.Blocker)
	return nil
}

// announce has open pages of these users count again.
func (s *Service) announce(users ...ids.ID) {
	for _, user := range batch.Distinct(users) {
		s.bus.Announce(inboxChanged, user)
	}
}
