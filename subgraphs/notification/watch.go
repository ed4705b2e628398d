package notification

import (
	"context"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/notificationdb/notification"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

const (
	// inboxChanged means that a user's unread count may have moved. About zero, it is for all users.
	inboxChanged stream.Signal = "inbox"
	// recheck is how often a watched count is read without an announcement, in case one was lost.
	recheck      = 10 * time.Minute
	countTimeout = 5 * time.Second
	// maxAnnounced is the most notifications of one post whose users are told one by one.
	maxAnnounced = 5000
)

// WatchUnread follows the viewer's unread count, starting with the present one.
func (s *Service) WatchUnread(ctx context.Context, by viewer.Viewer) (*live.Subscription[*int], error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	// The count depends on nothing else of a viewer, so all of a user's pages share one feed.
	return s.counts.Subscribe(ctx, func(count *int) (*int, live.Verdict) { return count, live.Send }, viewer.Viewer{User: by.User, Role: by.Role})
}

func (s *Service) liveCounts() live.State[viewer.Viewer, int] {
	return live.State[viewer.Viewer, int]{
		Changed: inboxChanged, AllChanged: []stream.Signal{inboxChanged, event.SightChanged}, ID: func(by viewer.Viewer) ids.ID { return by.User },
		Read: s.countEach, Same: func(a, b *int) bool { return *a == *b },
	}
}

// countEach lets one user's failure, such as that of their shard, end only their own subscriptions.
func (s *Service) countEach(ctx context.Context, users []viewer.Viewer) []batch.Result[int] {
	ctx, cancel := context.WithTimeout(ctx, countTimeout)
	defer cancel()
	counts, err := verify.Gather(ctx, users, func(ctx context.Context, by viewer.Viewer) ([]batch.Result[int], error) {
		count, err := s.CountUnread(ctx, by)
		return []batch.Result[int]{{Value: &count, Err: err}}, nil
	})
	if err != nil {
		return batch.Map(users, func(viewer.Viewer) batch.Result[int] { return batch.Result[int]{Err: err} })
	}
	return counts
}

// announceSight is for a post that has gone out of some users' sight, or come into it. An article takes its comments along.
func (s *Service) announceSight(ctx context.Context, of post) error {
	query := s.db.Read.Notification.Query().Where(notification.ArticleID(of.article.ID), notification.Seen(false))
	if of.comment != 0 {
		query.Where(notification.CommentID(of.comment))
	}
	var users []ids.ID
	err := query.Limit(maxAnnounced+1).Select(notification.FieldUserID).Scan(ctx, &users)
	if len(users) > maxAnnounced {
		users = []ids.ID{0}
	}
	s.announce(users...)
	return err
}
