package event

import (
	"madang/contract/viewer"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// PostRef names an article or a comment, together with its shard key. The zero value names nothing.
type PostRef struct {
	ID        ids.ID `json:"id"`
	Shard     ids.ID `json:"shard"`
	IsComment bool   `json:"isComment,omitempty"`
}

// MaxReason is the most characters that staff may give for an action.
const MaxReason = 1000

// MaxRevisions is how many earlier versions a post keeps.
const MaxRevisions = 20

// Post is the article as a post.
func (a ArticleRef) Post() PostRef { return PostRef{ID: a.ID, Shard: a.Board} }

// Post is the comment as a post.
func (c CommentRef) Post() PostRef { return PostRef{ID: c.ID, Shard: c.Article, IsComment: true} }

// Article is for a post that is one.
func (p PostRef) Article() ArticleRef { return ArticleRef{ID: p.ID, Board: p.Shard} }

// Comment is for a post that is one.
func (p PostRef) Comment() CommentRef { return CommentRef{ID: p.ID, Article: p.Shard} }

// ActionKind is what staff did. Its text is stored, and is the API's ModerationKind.
type ActionKind string

// The kinds.
const (
	Hide    ActionKind = "HIDE"
	Approve ActionKind = "APPROVE"
	Dismiss ActionKind = "DISMISS"
	Delete  ActionKind = "DELETE"
	Ban     ActionKind = "BAN"
	Unban   ActionKind = "UNBAN"
	Lock    ActionKind = "LOCK"
	Unlock  ActionKind = "UNLOCK"
	Pin     ActionKind = "PIN"
	Unpin   ActionKind = "UNPIN"
	Move    ActionKind = "MOVE"
	SetRole ActionKind = "SET_ROLE"
)

// StaffAction is an entry for the log, about something that another subgraph has done by itself.
type StaffAction struct {
	// ID is new in the transaction that did it. For a ban, it is also the ID of that ban.
	ID   ids.ID     `json:"id"`
	Kind ActionKind `json:"kind"`
	// Actor is zero for the site's operator.
	Actor ids.ID `json:"actor,omitempty"`
	// User is whom it was about, or the post's author.
	User ids.ID  `json:"user"`
	Post PostRef `json:"post,omitzero"`
	// Role is the one that was given, and Board is where an article was moved.
	Role  viewer.Role `json:"role,omitempty"`
	Board ids.ID      `json:"board,omitempty"`
}

// StaffActed has the shard key of the write that it tells of.
var StaffActed = stream.Topic[StaffAction]{Name: "staff_acted", Projector: "moderation"}

// Ruling is a hide, an approval or a ban, for those whom it concerns. It does not name who ordered it.
type Ruling struct {
	// Action is the ID that the action has in marks and bans.
	Action   ids.ID     `json:"action"`
	Kind     ActionKind `json:"kind"`
	Reason   string     `json:"reason,omitempty"`
	Subjects []Subject  `json:"subjects"`
}

// Subject is a user who was banned, or a post and its author.
type Subject struct {
	User ids.ID  `json:"user"`
	Post PostRef `json:"post,omitzero"`
}

// StaffRuled is not sharded. It leaves out what staff did to posts of their own.
var StaffRuled = stream.Topic[Ruling]{Name: "staff_ruled"}
