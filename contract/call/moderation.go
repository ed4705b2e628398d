package call

import (
	"context"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Standing is what moderation needs to know of a post.
type Standing struct {
	Post event.PostRef `json:"post"`
	// Article is the post itself, or the one that it comments on.
	Article event.ArticleRef `json:"article"`
	Author  ids.ID           `json:"author"`
	Version int              `json:"version"`
	// State is the post's own, whatever its article's is.
	State visibility.State `json:"state,omitempty"`
	Marks visibility.Marks `json:"marks,omitempty"`
}

// AuthorRange selects a user's posts that are not deleted, in the order of their IDs.
type AuthorRange struct {
	Author ids.ID `json:"author"`
	After  ids.ID `json:"after,omitempty"`
	Limit  int    `json:"limit"`
}

// Marking asks an owner to add a mark. It passes over what is gone, or has the mark already.
type Marking[Target any] struct {
	Mark    visibility.Mark `json:"mark"`
	Actor   ids.ID          `json:"actor"`
	Targets []Target        `json:"targets"`
}

// Approval releases those of the posts that are held, and are still at the versions that staff saw.
type Approval struct {
	Actor    ids.ID          `json:"actor"`
	Posts    []event.PostRef `json:"posts"`
	Versions []int           `json:"versions"`
}

// PostOwner is the calls by which others read and mark one kind of post. All are exact, and safe to repeat.
type PostOwner struct {
	// Standings answers with a slot for each post, nil where that is deleted or never was.
	Standings rpc.Call[[]event.PostRef, []*Standing]
	// Texts is Standings with all that each post says, for MaxTexts posts at most.
	Texts rpc.Call[[]event.PostRef, []*Text]
	// EarlierBodies answers with those earlier versions of each post that have an upload's address in them. The
	// posts may have MaxTexts earlier versions between them.
	EarlierBodies rpc.Call[[]event.PostRef, [][]string]
	ByAuthor      rpc.Call[AuthorRange, []Standing]
	Mark          rpc.Call[Marking[event.PostRef], struct{}]
	Approve       rpc.Call[Approval, struct{}]
}

// The owners.
var (
	Articles = postOwner("article")
	Comments = postOwner("comment")
)

// OwnerOf is the owner of comments, or else of articles.
func OwnerOf(isComment bool) PostOwner {
	if isComment {
		return Comments
	}
	return Articles
}

// HasPosts reports whether a user has any that are not deleted. It is true if an owner cannot be asked.
func HasPosts(ctx context.Context, peers *rpc.Client, author ids.ID) (bool, error) {
	for _, owner := range []PostOwner{Articles, Comments} {
		if posts, err := owner.ByAuthor.Do(ctx, peers, AuthorRange{Author: author, Limit: 1}); len(posts) > 0 || err != nil {
			return true, err
		}
	}
	return false, nil
}

func postOwner(subgraph string) PostOwner {
	return PostOwner{
		Standings:     rpc.NewCall[[]event.PostRef, []*Standing](subgraph+"_standings", subgraph),
		Texts:         rpc.NewCall[[]event.PostRef, []*Text](subgraph+"_texts", subgraph),
		EarlierBodies: rpc.NewCall[[]event.PostRef, [][]string](subgraph+"_earlier_bodies", subgraph),
		ByAuthor:      rpc.NewCall[AuthorRange, []Standing](subgraph+"s_by_author", subgraph),
		Mark:          rpc.NewCall[Marking[event.PostRef], struct{}]("mark_"+subgraph+"s", subgraph),
		Approve:       rpc.NewCall[Approval, struct{}]("approve_"+subgraph+"s", subgraph),
	}
}

// Like is one user's like of a post.
type Like struct {
	ID      ids.ID `json:"id"`
	Article ids.ID `json:"article"`
	// Board is the article's shard key. A like of a comment has none.
	Board ids.ID `json:"board,omitempty"`
	// Comment is zero if the post is the article.
	Comment ids.ID           `json:"comment,omitempty"`
	Marks   visibility.Marks `json:"marks,omitempty"`
}

// LikerRange selects a user's likes of articles, or of comments, in the order of those posts' IDs.
type LikerRange struct {
	User       ids.ID `json:"user"`
	OfComments bool   `json:"ofComments,omitempty"`
	After      ids.ID `json:"after,omitempty"`
	Limit      int    `json:"limit"`
}

// The calls by which moderation takes likes out of counts, and puts them back.
var (
	ListLikes = rpc.NewCall[LikerRange, []Like]("list_likes", "like")
	MarkLikes = rpc.NewCall[Marking[Like], struct{}]("mark_likes", "like")
)

// BanOrder starts the ban of an action, or undoes it. As with a mark, an undo is final and may come first.
type BanOrder struct {
	Mark   visibility.Mark `json:"mark"`
	Actor  ids.ID          `json:"actor"`
	User   ids.ID          `json:"user"`
	Reason string          `json:"reason,omitempty"`
	Until  *time.Time      `json:"until,omitempty"`
	// HidesProfile lasts until the undo, even if the ban has ended.
	HidesProfile bool `json:"hidesProfile,omitempty"`
}

// The calls by which moderation acts on users.
var (
	// SetBan is safe to repeat, and never brings back a ban that was lifted. It answers with the ID from which
	// on the ban no longer stopped the user: that of its end, of its lifting or of its undo, or else ids.Max.
	SetBan = rpc.NewCall[BanOrder, ids.ID]("set_ban", "account")
	// LoadUsers is exact. It answers with a slot for each ID, nil where that names nobody.
	LoadUsers = rpc.NewCall[[]ids.ID, []*event.User]("load_users", "account")
	// EndProbation says that staff have approved a post by each of these users.
	EndProbation = rpc.NewCall[[]ids.ID, struct{}]("end_probation", "account")
)

// Screening is all the text of a post, as it was written or edited.
type Screening struct {
	Author ids.ID   `json:"author"`
	Texts  []string `json:"texts"`
}

// Screen is the call behind MustHold.
var Screen = rpc.NewCall[Screening, bool]("screen", "account")

// MustHold reports whether a post with these texts has to wait for staff. On most sites it asks nobody.
func MustHold(ctx context.Context, peers *rpc.Client, by viewer.Viewer, texts ...string) (bool, error) {
	if !by.Screened {
		return false, nil
	}
	return Screen.Do(ctx, peers, Screening{Author: by.User, Texts: texts})
}

// Period is the IDs from First on, and below End.
type Period struct {
	First ids.ID `json:"first"`
	End   ids.ID `json:"end"`
}

// These count what was made in a period: users, or posts that are live. They read each of those rows.
var (
	CountNewUsers    = rpc.NewCall[Period, int]("count_new_users", "account")
	CountNewArticles = rpc.NewCall[Period, int]("count_new_articles", "article")
	CountNewComments = rpc.NewCall[Period, int]("count_new_comments", "comment")
)
