package media

import (
	"madang/contract/event"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// kind is a kind of place. Rows store its letter. Those that are cheapest to check sort first.
type kind byte

const (
	inLogo    kind = 'L'
	inProfile kind = 'P'
	inArticle kind = 'a'
	inComment kind = 'c'
)

// place is something that can use images: a post, a user's profile or the site's logo.
type place struct {
	kind kind
	// shard is a post's. Both are zero for the logo.
	shard, id ids.ID
}

var logo = place{kind: inLogo}

func profileOf(user ids.ID) place { return place{kind: inProfile, id: user} }

func placeOf(post event.PostRef) place {
	if post.IsComment {
		return place{inComment, post.Shard, post.ID}
	}
	return place{inArticle, post.Shard, post.ID}
}

func (p place) post() event.PostRef {
	return event.PostRef{ID: p.id, Shard: p.shard, IsComment: p.kind == inComment}
}

// key is how rows store it. The keys of one article's comments are a range.
func (p place) key() string { return ids.Prefixed(string(rune(p.kind)), p.shard, p.id) }

func parsePlace(key string) place {
	p := place{kind: kind(key[0])}
	ids.Split(key[1:], &p.shard, &p.id)
	return p
}

// publicID is for the operator.
func (p place) publicID() string {
	switch p.kind {
	case inLogo:
		return "logo"
	case inProfile:
		return graph.UserID(p.id)
	}
	return graph.PostID(p.post())
}

func byKind(places []place) [][]place {
	return batch.Group(places, func(p place) kind { return p.kind })
}
