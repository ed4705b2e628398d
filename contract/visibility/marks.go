package visibility

import (
	"slices"

	"madang/internal/ids"
)

// Mark is what a post or a like remembers of one action that hid it. An undo is final, and its mark stays. So
// an action and its undo give the same result in any order, however often each arrives.
type Mark struct {
	Action ids.ID `json:"action"`
	Undone bool   `json:"undone,omitempty"`
}

// Marks has one for each action. It is stored as JSON, in rows and archives.
type Marks []Mark

// Has reports whether adding the mark would change nothing.
func (m Marks) Has(mark Mark) bool {
	return slices.ContainsFunc(m, func(kept Mark) bool { return kept.Action == mark.Action && (kept.Undone || !mark.Undone) })
}

// With adds a mark.
func (m Marks) With(mark Mark) Marks {
	if m.Has(mark) {
		return m
	}
	return append(slices.DeleteFunc(slices.Clone(m), func(kept Mark) bool { return kept.Action == mark.Action }), mark)
}

// InForce is the actions that have not been undone.
func (m Marks) InForce() (actions []ids.ID) {
	for _, mark := range m {
		if !mark.Undone {
			actions = append(actions, mark.Action)
		}
	}
	return actions
}

// Hide reports whether any action is in force.
func (m Marks) Hide() bool {
	return slices.ContainsFunc(m, func(mark Mark) bool { return !mark.Undone })
}

// UpTo leaves out the marks of later actions, for an archive that does not hold those.
func (m Marks) UpTo(last ids.ID) Marks {
	return slices.DeleteFunc(slices.Clone(m), func(mark Mark) bool { return mark.Action > last })
}

// StateOf says where a post stands, from what its row stores. A hide leaves held as it was, so that an undo
// finds the post waiting again.
func StateOf(deleted, held bool, marks Marks) State {
	switch {
	case deleted:
		return Deleted
	case marks.Hide():
		return Hidden
	case held:
		return Held
	}
	return Live
}
