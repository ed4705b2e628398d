package event

import (
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// LikeChange is a batch of likes and unlikes of one post: an article, or one of its comments.
type LikeChange struct {
	Article ArticleRef `json:"article"`
	// Likes is always the article's count, which a comment's likes leave as it was.
	Likes Count `json:"likes"`
	// Comment is zero if the post is the article.
	Comment ids.ID `json:"comment,omitempty"`
	// Author is the post's. It and Likers are empty in a repair, and in the first release's events.
	Author ids.ID  `json:"author,omitempty"`
	Likers []Liker `json:"likers,omitempty"`
	// At is an ID from when the likers came and went. Earlier releases' events have none.
	At ids.ID `json:"at,omitempty"`
}

// Liker is a user who came or went. Of two about one user and post, the higher version holds.
type Liker struct {
	User    ids.ID `json:"user"`
	Liked   bool   `json:"liked,omitempty"`
	Version int    `json:"version"`
}

// LikesChanged is sharded by article.
var LikesChanged = stream.Topic[LikeChange]{Name: "likes_changed", Projector: "read", Batched: true}
