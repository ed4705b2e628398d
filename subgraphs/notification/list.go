package notification

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/viewer"
	"madang/ent/notificationdb/notification"
	"madang/ent/notificationdb/predicate"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// maxCounted is where the unread count stops.
const maxCounted = 100

// List describes the cursors of a user's notifications. A cursor holds a position.
var List = graph.ListByID("notifications")

// isUnread writes "seen = 0", which can use the index. ent would write "NOT seen", which cannot.
var isUnread = predicate.Notification(sql.FieldEQ(notification.FieldSeen, 0))

var newestFirst = notification.ByPosition(sql.OrderDesc())

// Page reads the viewer's notifications from a cursor on.
func (s *Service) Page(ctx context.Context, by viewer.Viewer, unreadOnly bool, slice graph.Slice) (graph.Stretch[Notification], error) {
	screen, oldest := s.screenFor(ctx, by), s.oldestKept()
	position := func(n *Notification) string { return n.Position.String() }
	return graph.Fill(ctx, slice, func(after string, limit int) (page graph.Stretch[Notification], err error) {
		query := s.db.Read.Notification.Query().Where(notification.UserID(by.User), notification.PositionGTE(oldest))
		if before := ids.ID(0); ids.Split(after, &before) {
			query.Where(notification.PositionLT(before))
		}
		if unreadOnly {
			query.Where(isUnread)
		}
		rows, err := query.Order(newestFirst).Limit(limit).All(ctx)
		if err != nil {
			return page, err
		}
		kept, err := screen.keep(ctx, rows)
		return graph.Stretch[Notification]{Positions: batch.Map(kept, position), Items: batch.Found(kept), Next: graph.NextAfter(batch.Map(rows, position), limit)}, err
	})
}

// CountUnread reads the list, so that the two cannot differ.
func (s *Service) CountUnread(ctx context.Context, by viewer.Viewer) (int, error) {
	if err := by.MustSignIn(); err != nil {
		return 0, err
	}
	slice, err := List.Slice(maxCounted, nil)
	if err != nil {
		return 0, err
	}
	page, err := s.Page(ctx, by, true, slice)
	return min(len(page.Items), maxCounted), err
}
