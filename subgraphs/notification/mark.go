package notification

import (
	"context"

	"madang/contract/viewer"
	"madang/ent/notificationdb/notification"
	"madang/ent/notificationdb/predicate"
	"madang/internal/fault"
	"madang/internal/ids"
)

const maxMarked = 1000

// MarkRead marks those of the notifications that are the viewer's, or for nil all of the viewer's. It returns the
// unread count.
func (s *Service) MarkRead(ctx context.Context, by viewer.Viewer, chosen []ids.ID) (int, error) {
	if err := by.MustSignIn(); err != nil {
		return 0, err
	}
	if len(chosen) > maxMarked {
		return 0, fault.BeyondLimit(fault.TooMany, "ids", maxMarked, "may name %d notifications at most")
	}
	var among []predicate.Notification
	if chosen != nil {
		among = append(among, notification.IDIn(chosen...))
	}
	err := s.settleUnread(ctx, by.User, true, among...)
	s.announce(by.User)
	if err != nil {
		return 0, err
	}
	return s.CountUnread(ctx, by)
}

// settleUnread sees to it that some of a user's unread notifications owe no mail, and may also mark them as read.
// It must be that they then no longer match.
func (s *Service) settleUnread(ctx context.Context, user ids.ID, markRead bool, among ...predicate.Notification) error {
	own := notification.UserID(user)
	for {
		found, err := s.db.Read.Notification.Query().Where(own, isUnread).Where(among...).Limit(rowsPerWrite).IDs(ctx)
		if len(found) == 0 || err != nil {
			return err
		}
		update := s.db.Autocommit.Notification.Update().Where(own, notification.IDIn(found...)).SetOwesMail(false)
		if markRead {
			update.SetSeen(true)
		}
		if err := update.Exec(ctx); len(found) < rowsPerWrite || err != nil {
			return err
		}
	}
}
