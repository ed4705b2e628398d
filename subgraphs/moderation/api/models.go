package api

import (
	"context"
	"time"

	"madang/ent/moderationdb"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/moderation"
)

// BanUserInput is the use case's own request, with the ID that it is about.
type BanUserInput struct {
	UserID string
	moderation.BanRequest
}

// Article is this subgraph's share of an article. Its reason loads when it is first asked for, for all the posts
// that came with this one.
type Article struct {
	ID     string
	reason func() (string, error)
}

// Comment is the same share of a comment.
type Comment Article

// These mark the types for gqlgen.
func (Article) IsEntity() {}
func (Article) IsPost()   {}
func (Comment) IsEntity() {}
func (Comment) IsPost()   {}

// HiddenReason resolves the field.
func (a *Article) HiddenReason() (*string, error) {
	reason, err := a.reason()
	return graph.Optional(reason), err
}

// HiddenReason resolves the field.
func (c *Comment) HiddenReason() (*string, error) { return (*Article)(c).HiddenReason() }

// QueueConnection is a page of the queue. Its count has a resolver.
type QueueConnection struct{ *graph.Connection[QueueItem] }

// QueueItem is a post in the queue. Its reports have a resolver.
type QueueItem struct {
	PostID      string
	Held        bool
	ReportCount int
	source      *moderation.Item
	post        *Article
}

// Post resolves the field.
func (i *QueueItem) Post(context.Context) (Post, error) {
	switch exists, err := i.source.Exists(); {
	case !exists:
		return nil, err
	case i.source.Post.IsComment:
		return (*Comment)(i.post), nil
	}
	return i.post, nil
}

// ModerationConnection is a page of the log.
type ModerationConnection = graph.Connection[ModerationAction]

func presentReport(row *moderationdb.Report) *Report {
	return &Report{Reporter: user(row.ReporterID), Reason: ReportReason(row.Reason), Note: graph.Optional(row.Note), CreatedAt: row.FiledAt}
}

// ModerationAction is an entry of the log as the API shows it.
type ModerationAction struct {
	ID                    string
	Kind                  ModerationKind
	Actor, User, UndoneBy *User
	PostIDs               []string
	Reason                *string
	Role                  *Role
	Board                 *Board
	CreatedAt             time.Time
	Until, UndoneAt       *time.Time
	HidesPosts, Finished  bool
	Progress              int
}

func presentAction(row *moderation.Action) *ModerationAction {
	shown := &ModerationAction{
		ID: graph.ActionID(row.ID), Kind: ModerationKind(row.Kind), Actor: user(row.ActorID), User: user(row.UserID),
		PostIDs: batch.Map(moderation.PostsOf(row), graph.PostID),
		Reason:  graph.Optional(row.Reason), Until: row.Until, HidesPosts: row.HidesPosts, Role: graph.Optional(Role(row.Role)),
		CreatedAt: row.Origin.Time(), Finished: row.DueAt == nil, Progress: row.Progress, UndoneAt: row.UndoneAt, UndoneBy: user(row.UndoneBy),
	}
	if row.BoardID != 0 {
		shown.Board = &Board{ID: graph.BoardID(row.BoardID)}
	}
	return shown
}

func payload(row *moderation.Action) *ModerationPayload {
	return &ModerationPayload{Action: presentAction(row)}
}

func user(id ids.ID) *User {
	if id == 0 {
		return nil
	}
	return &User{ID: graph.UserID(id)}
}

func presentDay(day moderation.Day) *OverviewDay {
	if day.Counts == nil {
		return &OverviewDay{Date: day.Start}
	}
	return &OverviewDay{Date: day.Start, SignUps: &day.Counts.SignUps, Articles: &day.Counts.Articles, Comments: &day.Counts.Comments}
}
