package moderation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/moderationdb/action"
	"madang/ent/moderationdb/stored"
	"madang/ent/moderationdb/subject"
	"madang/internal/admin/archive"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/text"
)

// ActionRecord is an entry of the log in an archive.
type ActionRecord struct {
	ID ids.ID `json:"id"`
	// Origin is the ID that marks and bans know it by.
	Origin     ids.ID           `json:"origin"`
	Kind       event.ActionKind `json:"kind"`
	Actor      ids.ID           `json:"actor,omitempty"`
	User       ids.ID           `json:"user,omitempty"`
	Posts      []PostRecord     `json:"posts,omitempty"`
	Reason     string           `json:"reason,omitempty"`
	Until      *time.Time       `json:"until,omitempty"`
	HidesPosts bool             `json:"hidesPosts,omitempty"`
	Role       viewer.Role      `json:"role,omitempty"`
	Board      ids.ID           `json:"board,omitempty"`
	UndoneAt   *time.Time       `json:"undoneAt,omitempty"`
	UndoneBy   ids.ID           `json:"undoneBy,omitempty"`
	Progress   int              `json:"progress,omitempty"`
	// Unfinished work starts over once the imported site runs.
	Unfinished bool `json:"unfinished,omitempty"`
}

// PostRecord is a post that an ActionRecord names.
type PostRecord struct {
	ID          ids.ID `json:"id"`
	Shard       ids.ID `json:"shard"`
	IsComment   bool   `json:"isComment,omitempty"`
	Author      ids.ID `json:"author,omitempty"`
	HeldVersion int    `json:"heldVersion,omitempty"`
}

// RecordType implements archive.Record.
func (*ActionRecord) RecordType() string { return "action" }

// RowID implements archive.Record.
func (r *ActionRecord) RowID() ids.ID { return r.ID }

func actionRecordOf(row *Action) *ActionRecord {
	r := &ActionRecord{
		ID: row.ID, Origin: row.Origin, Kind: event.ActionKind(row.Kind), Actor: row.ActorID, User: row.UserID,
		Posts:  batch.Map(row.Posts, func(post stored.Post) PostRecord { return PostRecord(post) }),
		Reason: row.Reason, Until: archive.OptionalInstant(row.Until), HidesPosts: row.HidesPosts, Role: viewer.Role(row.Role), Board: row.BoardID,
		UndoneAt: archive.OptionalInstant(row.UndoneAt), UndoneBy: row.UndoneBy, Unfinished: row.DueAt != nil,
	}
	if !r.Unfinished {
		r.Progress = row.Progress
	}
	return r
}

func (r *ActionRecord) addTo(actions, subjects *archive.Table) error {
	row := &Action{ID: r.ID, Origin: r.Origin, UserID: r.User, Posts: batch.Map(r.Posts, func(post PostRecord) stored.Post { return stored.Post(post) })}
	posts, badPosts := archive.JSONList(row.Posts)
	if err := cmp.Or(r.check(), badPosts, text.Verbatim("reason", r.Reason, 0, event.MaxReason)); err != nil {
		return err
	}
	if r.Unfinished {
		row.DueAt = new(archive.Instant(clock.System()))
	}
	actions.Add(archive.Row{
		action.FieldID: r.ID, action.FieldOrigin: r.Origin, action.FieldKind: string(r.Kind), action.FieldActorID: r.Actor, action.FieldUserID: r.User,
		action.FieldPosts: posts, action.FieldReason: r.Reason, action.FieldUntil: archive.OptionalInstant(r.Until), action.FieldHidesPosts: r.HidesPosts,
		action.FieldRole: string(r.Role), action.FieldBoardID: r.Board, action.FieldUndoneAt: archive.OptionalInstant(r.UndoneAt), action.FieldUndoneBy: r.UndoneBy,
		action.FieldDueAt: row.DueAt, action.FieldStage: 0, action.FieldAfterID: 0, action.FieldProgress: r.Progress, action.FieldTurn: 0,
	})
	for _, user := range concerned(row) {
		subjects.Add(archive.Row{subject.FieldID: subjectKey(user, row)})
	}
	return nil
}

var (
	// workingKinds are those that this subgraph carries out.
	workingKinds = []event.ActionKind{event.Hide, event.Approve, event.Ban}
	kinds        = append([]event.ActionKind{
		event.Dismiss, event.Delete, event.Unban, event.Lock, event.Unlock, event.Pin, event.Unpin, event.Move, event.SetRole,
	}, workingKinds...)
)

func (r *ActionRecord) check() error {
	switch {
	case !slices.Contains(kinds, r.Kind):
		return fmt.Errorf("kind must be one of %v", kinds)
	case len(r.Posts) > maxPosts:
		return fmt.Errorf("posts must have %d at most", maxPosts)
	case r.Kind == event.Ban && r.User == 0:
		return errors.New("user is missing")
	case r.HidesPosts && r.Kind != event.Ban:
		return errors.New("hidesPosts is only for a BAN")
	case r.Unfinished && !slices.Contains(workingKinds, r.Kind):
		return fmt.Errorf("unfinished is only for %v", workingKinds)
	}
	return nil
}
