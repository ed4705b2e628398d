// Package visibility is the one rule for who sees what.
//
// The owners of boards and posts publish facts that are the same for everyone: a board's readers and a post's
// state. Those can be cached and shared. Whoever is about to show a post, or a reference to one, passes the
// facts and the viewer to Of. Nothing depends on the gateway, so the rule holds behind any router.
package visibility

import (
	"madang/contract/viewer"
	"madang/internal/ids"
)

// State is where a post stands. Its text is stored in events.
type State string

// The states. Only Deleted is final: data that is derived from a post in any other must be able to come back.
const (
	Live    State = ""
	Held    State = "HELD"
	Hidden  State = "HIDDEN"
	Deleted State = "DELETED"
)

// Post is what the rule needs to know of an article or a comment.
type Post struct {
	// Readers is those of the board that it is on now.
	Readers Audience `json:"readers,omitempty"`
	State   State    `json:"state,omitempty"`
	Author  ids.ID   `json:"author"`
}

// Sight is how much of a post a viewer gets. More is greater, so a comment's is the min of its own and its
// article's.
type Sight int

// The sights.
const (
	// None is as if the post had never been.
	None Sight = iota
	// ByID is the whole post for whoever asks for it. It is in no list or count, and takes no comment or like.
	ByID
	// Listed is everywhere. It depends on the viewer only through their Audience, so a list can be cached for each.
	Listed
)

// Of is the rule.
func Of(by viewer.Viewer, post Post) Sight {
	switch {
	case !post.Readers.Includes(by) || post.State == Deleted:
		return None
	case post.State == Live:
		return Listed
	case by.IsAuthorOrStaff(post.Author):
		return ByID
	}
	return None
}

// IsListed reports whether a post in this state belongs in its board's lists and counts.
func (s State) IsListed() bool { return Of(viewer.Viewer{}, Post{State: s}) == Listed }

// IsFinal reports whether a post in this state is gone for good, so that what hangs on it can be purged.
func (s State) IsFinal() bool { return s == Deleted }
