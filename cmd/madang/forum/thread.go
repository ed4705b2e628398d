package forum

import (
	"slices"

	"madang/contract/event"
	"madang/subgraphs/comment/path"
)

// thread is the shape of one article's comments.
type thread struct {
	article event.ArticleRef
	// comments is oldest first.
	comments []node
	root     node
}

// node is a comment, by its row in the scratch database.
type node struct {
	// parentRow is zero for a top-level comment, and below zero if no comment has the parent's key.
	row, parentRow                  int64
	parent, firstReply, nextSibling *node
	// depth is zero until it is known.
	age, depth, replies int32
	isVisited           bool
}

// arrange makes a tree of the comments, whatever their parents are. It notes each that it has to move.
func (t *thread) arrange(note func(Finding, int64)) {
	byRow := make(map[int64]*node, len(t.comments))
	for i := range t.comments {
		t.comments[i].age = int32(i)
		byRow[t.comments[i].row] = &t.comments[i]
	}
	for i := range t.comments {
		n := &t.comments[i]
		if n.parent = byRow[n.parentRow]; n.parent == nil && n.parentRow != 0 {
			note(missingParent, n.row)
		}
	}
	for i := range t.comments {
		breakLoop(&t.comments[i], note)
	}
	for i := range t.comments {
		limitDepth(&t.comments[i], note)
	}
	for i := range slices.Backward(t.comments) {
		n, parent := &t.comments[i], t.comments[i].parent
		if parent == nil {
			parent = &t.root
		}
		n.nextSibling, parent.firstReply = parent.firstReply, n
		parent.replies++
	}
}

// breakLoop follows a comment's parents, up to one that an earlier call has followed.
func breakLoop(n *node, note func(Finding, int64)) {
	var chain []*node
	for ; n != nil && !n.isVisited; n = n.parent {
		n.isVisited, chain = true, append(chain, n)
	}
	if start := slices.Index(chain, n); start >= 0 {
		oldest := slices.MinFunc(chain[start:], func(a, b *node) int { return int(a.age - b.age) })
		oldest.parent = nil
		note(loopOfParents, oldest.row)
	}
}

// limitDepth sets the depths of a comment and its ancestors, from the top down.
func limitDepth(n *node, note func(Finding, int64)) {
	var chain []*node
	for ; n != nil && n.depth == 0; n = n.parent {
		chain = append(chain, n)
	}
	for _, n := range slices.Backward(chain) {
		switch {
		case n.parent == nil:
			n.depth = 1
		case n.parent.depth < path.MaxDepth:
			n.depth = n.parent.depth + 1
		default:
			n.depth, n.parent = path.MaxDepth, n.parent.parent
			note(tooDeep, n.row)
		}
	}
}
