package event

import (
	"madang/internal/rpc"
	"madang/internal/stream"
)

// LikeChange is an article's like count after a like or an unlike.
type LikeChange struct {
	Article ArticleRef `json:"article"`
	Likes   Count      `json:"likes"`
}

// LikesChanged is sharded by article.
var LikesChanged = stream.Topic[LikeChange]{Name: "likes_changed", Projector: "read", Batched: true}

// CountLikes answers with a count for every article, known to it or not.
var CountLikes = rpc.NewCall[[]ArticleRef, []*Count]("count_likes", "like")
