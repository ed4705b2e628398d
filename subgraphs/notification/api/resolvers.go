package api

import (
	"cmp"
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/notification"
)

type resolver struct{ notifications *notification.Service }

// subscriptionResolver is apart because its one field has the name of a query's.
type subscriptionResolver resolver

func (r resolver) Query() QueryResolver               { return r }
func (r resolver) Mutation() MutationResolver         { return r }
func (r resolver) Subscription() SubscriptionResolver { return subscriptionResolver(r) }
func (r resolver) Entity() EntityResolver             { return r }
func (r resolver) User() UserResolver                 { return r }

func (r resolver) Notifications(ctx context.Context, unreadOnly bool, first int, after *string) (*NotificationConnection, error) {
	by := viewer.From(ctx)
	slice, badSlice := notification.List.Slice(first, after)
	if err := cmp.Or(by.MustSignIn(), badSlice); err != nil {
		return nil, err
	}
	page, err := r.notifications.Page(ctx, by, unreadOnly, slice)
	return graph.ConnectFilled(slice, page, present), err
}

func present(n *notification.Notification) *Notification {
	shown := &Notification{
		ID: graph.NotificationID(n.ID), Kind: NotificationKind(n.Kind), Actor: user(n.ActorID), ActorCount: n.ActorCount,
		Action: graph.Optional(StaffRuling(n.ActionKind)), Reason: graph.Optional(n.Reason), Read: n.Seen, CreatedAt: n.Position.Time(),
	}
	switch post := notification.PostOf(n); {
	case post.IsComment:
		shown.Post = &Comment{ID: graph.PostID(post)}
	case post.ID != 0:
		shown.Post = &Article{ID: graph.PostID(post)}
	}
	return shown
}

func (r resolver) UnreadNotificationCount(ctx context.Context) (*int, error) {
	count, err := r.notifications.CountUnread(ctx, viewer.From(ctx))
	return &count, err
}

func (r subscriptionResolver) UnreadNotificationCount(ctx context.Context) (<-chan int, error) {
	counts, err := r.notifications.WatchUnread(ctx, viewer.From(ctx))
	if err != nil {
		return nil, err
	}
	return graph.Stream(ctx, counts, func(count *int) int { return *count }), nil
}

func (r resolver) MentionedUser(ctx context.Context, word string) (*User, error) {
	id, err := r.notifications.Mentioned(ctx, word)
	return user(id), err
}

func (r resolver) MarkNotificationsRead(ctx context.Context, public []string) (*NotificationsPayload, error) {
	var chosen []ids.ID
	if public != nil {
		chosen = batch.Map(public, graph.ParseNotificationID)
	}
	unread, err := r.notifications.MarkRead(ctx, viewer.From(ctx), chosen)
	return &NotificationsPayload{UnreadCount: unread}, err
}

func (r resolver) SetMailedNotifications(ctx context.Context, kinds []NotificationKind) (*UserPayload, error) {
	by := viewer.From(ctx)
	return &UserPayload{User: user(by.User)}, r.notifications.SetMailedKinds(ctx, by, batch.Map(kinds, NotificationKind.String))
}

func (r resolver) FindManyUserByIDs(_ context.Context, keys []*UserByIDsInput) ([]*User, error) {
	return batch.Map(keys, func(key *UserByIDsInput) *User { return user(graph.ParseUserID(key.ID)) }), nil
}

func (r resolver) MailedNotifications(ctx context.Context, of *User) ([]NotificationKind, error) {
	if of.id != viewer.From(ctx).User {
		return nil, nil
	}
	kinds, err := r.notifications.MailedKinds(ctx, of.id)
	return batch.Map(kinds, func(kind string) NotificationKind { return NotificationKind(kind) }), err
}
