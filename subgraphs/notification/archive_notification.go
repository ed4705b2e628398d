package notification

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"madang/contract/event"
	"madang/ent/notificationdb/notification"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text"
)

// event.MaxReason is the most that moderation lets staff write.
var rulings = []event.ActionKind{event.Hide, event.Approve, event.Ban}

// Record is a notification in an archive.
type Record struct {
	ID    ids.ID `json:"id"`
	User  ids.ID `json:"user"`
	Kind  string `json:"kind"`
	Actor ids.ID `json:"actor,omitempty"`
	// Likers and LastLike are for a LIKE: how many LikerRecords it has, and the last one's ID.
	Likers   int    `json:"likers,omitempty"`
	LastLike ids.ID `json:"lastLike,omitempty"`
	// Board is the one that the article was posted to.
	Article    ids.ID           `json:"article,omitempty"`
	Board      ids.ID           `json:"board,omitempty"`
	Comment    ids.ID           `json:"comment,omitempty"`
	Action     ids.ID           `json:"action,omitempty"`
	ActionKind event.ActionKind `json:"actionKind,omitempty"`
	Reason     string           `json:"reason,omitempty"`
	Read       bool             `json:"read,omitempty"`
}

// RecordType implements archive.Record.
func (*Record) RecordType() string { return "notification" }

// RowID implements archive.Record.
func (r *Record) RowID() ids.ID { return r.ID }

// LikerRecord is someone whom a notification of likes counts, in an archive.
type LikerRecord struct {
	ID           ids.ID `json:"id"`
	User         ids.ID `json:"user"`
	Notification ids.ID `json:"notification"`
	Actor        ids.ID `json:"actor"`
}

// RecordType implements archive.Record.
func (*LikerRecord) RecordType() string { return "notifiedLike" }

// RowID implements archive.Record.
func (r *LikerRecord) RowID() ids.ID { return r.ID }

func recordOf(n *Notification, lastID ids.ID) *Record {
	r := &Record{
		ID: n.ID, User: n.UserID, Kind: n.Kind, Actor: n.ActorID, Article: n.ArticleID, Board: n.BoardID, Comment: n.CommentID,
		Action: n.ActionID, ActionKind: event.ActionKind(n.ActionKind), Reason: n.Reason, Read: n.Seen,
	}
	switch {
	case n.Kind != kindLike:
	case n.Position > lastID:
		// The last like came during the export. A count of zero has the import sum up the earlier ones.
		r.Actor = 0
	default:
		r.Likers, r.LastLike = n.ActorCount, n.Position
	}
	return r
}

func (r *Record) check() error {
	isRuling := r.Kind == kindModeration
	hasPost := r.Kind != kindFollow && r.ActionKind != event.Ban
	switch {
	case !slices.Contains(kinds, r.Kind):
		return fmt.Errorf("kind must be one of %v", kinds)
	case isRuling != (r.Action != 0) || isRuling != slices.Contains(rulings, r.ActionKind):
		return fmt.Errorf("MODERATION, and no other kind, needs action and an actionKind out of %v", rulings)
	case r.Kind != kindLike && isRuling != (r.Actor == 0):
		return errors.New("MODERATION has no actor, and the other kinds need one")
	case hasPost != (r.Article != 0) || hasPost != (r.Board != 0) || !hasPost && r.Comment != 0:
		return errors.New("a follow or a ban names no post, and all else needs article and board")
	}
	return cmp.Or(archive.AtLeast("likers", r.Likers, 0), text.Verbatim("reason", r.Reason, 0, event.MaxReason))
}

func (r *Record) addTo(notifications *archive.Table) error {
	if err := r.check(); err != nil {
		return err
	}
	n := draft(r.Kind, r.User, r.Actor, post{event.ArticleRef{ID: r.Article, Board: r.Board}, r.Comment})
	if n.ActionID, n.Position = r.Action, r.ID; r.Kind == kindLike {
		n.ActorCount, n.Position = r.Likers, cmp.Or(r.LastLike, r.ID)
	}
	notifications.Add(archive.Row{
		notification.FieldID: r.ID, notification.FieldUserID: r.User, notification.FieldSubject: subjectOf(n), notification.FieldPosition: n.Position,
		notification.FieldKind: r.Kind, notification.FieldActorID: r.Actor, notification.FieldActorCount: n.ActorCount,
		notification.FieldArticleID: r.Article, notification.FieldBoardID: r.Board, notification.FieldCommentID: r.Comment,
		notification.FieldActionID: r.Action, notification.FieldActionKind: string(r.ActionKind), notification.FieldReason: r.Reason,
		notification.FieldSeen: r.Read, notification.FieldOwesMail: false,
	})
	return nil
}
