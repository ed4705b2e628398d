package index

import (
	"cmp"

	"madang/contract/event"
	"madang/internal/ids"
)

// Phrase is one or more terms that follow each other in a title, or in a body.
type Phrase []string

// Word is one thing that a post must have, in either form. It stands for a quoted phrase too.
type Word struct {
	// Exact is the word as it was typed.
	Exact Phrase
	// Loose has its other forms: inflected, without its particle, or as initials.
	Loose []Phrase
}

// Query is an analysed query. One without Words finds nothing.
type Query struct {
	Words    []Word
	Excluded []Phrase
}

// Kind narrows a search to articles or comments.
type Kind int

// The kinds.
const (
	AnyKind Kind = iota
	Articles
	Comments
)

// Order is how hits are sorted.
type Order int

// The orders.
const (
	// Relevance has four tiers: the title has every word exactly, the title has every word in some form, the
	// post has every word exactly, and the rest. Within a tier it is BM25 with TitleWeight and LooseWeight, and
	// then as Newest. An engine may rank only the newest MaxRanked posts of each tier.
	Relevance Order = iota
	// Newest is the order of CompareNewest.
	Newest
)

// MaxRanked is where a list by Relevance ends.
const MaxRanked = 1000

// What a match counts for, against an exact one in the body.
const (
	TitleWeight = 3.0
	LooseWeight = 0.4
)

// Request asks for a page of hits.
type Request struct {
	Query Query
	// Board is zero for all boards.
	Board ids.ID
	// ExceptBoards is those that the viewer may not read.
	ExceptBoards []ids.ID
	// Author is zero for anybody.
	Author ids.ID
	Kind   Kind
	Order  Order
	// After is the last hit of the page before, or zero. Newest reads only its Post's ID and IsComment, and
	// Relevance only its Rank.
	After Hit
	Limit int
}

// Hit is a post that was found.
type Hit struct {
	Post event.PostRef
	// Revision is the one whose text matched. Entries may already tell of a later one.
	Revision int
	// Rank is its place in a list by Relevance, from 1. By Newest it is zero.
	Rank int
}

// CompareNewest sorts posts by falling ID. Two subgraphs can make the same ID, and then the comment is first.
func CompareNewest(a, b event.PostRef) int {
	switch {
	case a.ID != b.ID || a.IsComment == b.IsComment:
		return cmp.Compare(b.ID, a.ID)
	case a.IsComment:
		return -1
	}
	return 1
}
