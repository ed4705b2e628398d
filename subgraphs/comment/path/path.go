// Package path orders a thread. A comment's path is its parent's with five base-62 digits added, so
// sorting paths as bytes puts each comment before its replies, and siblings oldest first.
//
// Each parent counts the paths that it has handed out. None is used twice, which keeps cursors valid.
package path

import (
	"errors"

	"madang/internal/ids/base62"
)

const (
	step = 5
	// MaxChildren is 62 to the power of step.
	MaxChildren = 916_132_832
	// MaxDepth is how many levels a path has room for.
	MaxDepth = 50
)

// ErrFull means that a level has used its last path.
var ErrFull = errors.New("no more comments fit at this level")

// Path is a comment's place. The empty path is the article, the parent of top-level comments.
type Path string

// Child is the path of the reply that comes after the given number of earlier ones.
func (p Path) Child(earlier int64) (Path, error) {
	if earlier >= MaxChildren {
		return "", ErrFull
	}
	return p + Path(base62.Encode(earlier, step)), nil
}

// Depth is 1 for a top-level comment.
func (p Path) Depth() int { return len(p) / step }

// End sorts after all of the path's descendants, and before its next sibling.
func (p Path) End() Path { return p + "~" }

// IsValid reports whether text could be a comment's path.
func IsValid(text string) bool {
	if text == "" || len(text)%step != 0 || Path(text).Depth() > MaxDepth {
		return false
	}
	for ; text != ""; text = text[step:] {
		if _, ok := base62.Decode(text[:step]); !ok {
			return false
		}
	}
	return true
}
