package api

import (
	"cmp"
	"context"
	"sync"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/moderation"
)

type resolver struct{ staff *moderation.Service }

func (r resolver) Query() QueryResolver                     { return r }
func (r resolver) Mutation() MutationResolver               { return r }
func (r resolver) Entity() EntityResolver                   { return r }
func (r resolver) QueueConnection() QueueConnectionResolver { return r }
func (r resolver) QueueItem() QueueItemResolver             { return r }

func (r resolver) ModerationQueue(ctx context.Context, first int, after *string) (*QueueConnection, error) {
	by := viewer.From(ctx)
	slice, err := moderation.QueueList.Slice(first, after)
	if err := cmp.Or(by.MustSignIn(), err); err != nil {
		return nil, err
	}
	items, err := r.staff.Queue(ctx, by, slice)
	posts := r.posts(ctx, batch.Map(items, func(item *moderation.Item) event.PostRef { return item.Post }))
	shown := make([]*QueueItem, len(items))
	for i, item := range items {
		shown[i] = &QueueItem{PostID: posts[i].ID, Held: item.Held, ReportCount: item.Reports, source: item, post: posts[i]}
	}
	return &QueueConnection{graph.Connect(slice, batch.Map(items, func(item *moderation.Item) string { return item.Position }), batch.Found(shown))}, err
}

func (r resolver) TotalCount(ctx context.Context, _ *QueueConnection) (int, error) {
	return r.staff.QueueLength(ctx)
}

func (r resolver) Reports(ctx context.Context, item *QueueItem) ([]*Report, error) {
	rows, err := r.staff.NewestReports(ctx, item.source)
	return batch.Map(rows, presentReport), err
}

func (r resolver) ModerationLog(ctx context.Context, userID *string, first int, after *string) (*ModerationConnection, error) {
	by := viewer.From(ctx)
	slice, err := moderation.LogList.Slice(first, after)
	if err := cmp.Or(by.MustSignIn(), err); err != nil {
		return nil, err
	}
	var user *ids.ID
	if userID != nil {
		user = new(graph.ParseUserID(*userID))
	}
	rows, err := r.staff.Log(ctx, by, user, slice)
	return graph.Connect(slice, batch.Map(rows, moderation.PositionOf), batch.Found(batch.Map(rows, presentAction))), err
}

func (r resolver) ModerationAction(ctx context.Context, id string) (*ModerationAction, error) {
	row, err := r.staff.Find(ctx, viewer.From(ctx), graph.ParseActionID(id))
	return graph.Present(row, err, presentAction)
}

func (r resolver) Overview(ctx context.Context) ([]*OverviewDay, error) {
	days, err := r.staff.Overview(ctx, viewer.From(ctx))
	return batch.Map(days, presentDay), err
}

func (r resolver) FindManyArticleByIDs(ctx context.Context, keys []*ArticleByIDsInput) ([]*Article, error) {
	return r.posts(ctx, batch.Map(keys, func(key *ArticleByIDsInput) event.PostRef { return graph.ParseArticleID(key.ID).Post() })), nil
}

func (r resolver) FindManyCommentByIDs(ctx context.Context, keys []*CommentByIDsInput) ([]*Comment, error) {
	posts := r.posts(ctx, batch.Map(keys, func(key *CommentByIDsInput) event.PostRef { return graph.ParseCommentID(key.ID).Post() }))
	return batch.Map(posts, func(post *Article) *Comment { return (*Comment)(post) }), nil
}

func (r resolver) posts(ctx context.Context, refs []event.PostRef) []*Article {
	reasons := sync.OnceValues(func() (map[event.PostRef]string, error) { return r.staff.HiddenReasons(ctx, viewer.From(ctx), refs) })
	return batch.Map(refs, func(ref event.PostRef) *Article {
		return &Article{ID: graph.PostID(ref), reason: func() (string, error) {
			found, err := reasons()
			return found[ref], err
		}}
	})
}

func (r resolver) ReportPost(ctx context.Context, input ReportPostInput) (*ReportPayload, error) {
	return &ReportPayload{PostID: input.PostID}, r.staff.Report(ctx, viewer.From(ctx), graph.ParsePostID(input.PostID), string(input.Reason), input.Note)
}

func (r resolver) HidePosts(ctx context.Context, input HidePostsInput) (*ModerationPayload, error) {
	action, err := r.staff.Hide(ctx, viewer.From(ctx), batch.Map(input.PostIds, graph.ParsePostID), input.Reason)
	return graph.Present(action, err, payload)
}

func (r resolver) ApprovePosts(ctx context.Context, postIDs []string, expectedVersions []int) (*ModerationPayload, error) {
	action, err := r.staff.Approve(ctx, viewer.From(ctx), batch.Map(postIDs, graph.ParsePostID), expectedVersions)
	return graph.Present(action, err, payload)
}

func (r resolver) DismissReports(ctx context.Context, postID string) (*ModerationPayload, error) {
	action, err := r.staff.Dismiss(ctx, viewer.From(ctx), graph.ParsePostID(postID))
	return graph.Present(action, err, payload)
}

func (r resolver) BanUser(ctx context.Context, input BanUserInput) (*ModerationPayload, error) {
	action, err := r.staff.Ban(ctx, viewer.From(ctx), graph.ParseUserID(input.UserID), input.BanRequest)
	return graph.Present(action, err, payload)
}

func (r resolver) UndoModeration(ctx context.Context, id string) (*ModerationPayload, error) {
	action, err := r.staff.Undo(ctx, viewer.From(ctx), graph.ParseActionID(id))
	return graph.Present(action, err, payload)
}
