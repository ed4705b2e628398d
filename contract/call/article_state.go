package call

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// ArticleState is what decides who sees an article, and what may be added to it. It is the same for every
// viewer. Its methods take nil for an article that never was.
type ArticleState struct {
	event.ArticleRef
	visibility.Post
	Revision int `json:"revision"`
	// MovedTo is zero while it is on the board that it was posted to.
	MovedTo         ids.ID `json:"movedTo,omitempty"`
	MaxCommentDepth int    `json:"maxCommentDepth"`
	Locked          bool   `json:"locked,omitempty"`
	Pinned          bool   `json:"pinned,omitempty"`
	Archived        bool   `json:"archived,omitempty"`
}

// StateOf joins an article with the board that it is on.
func StateOf(article *event.Article, on *event.Board) *ArticleState {
	return &ArticleState{
		ArticleRef: article.ArticleRef, Revision: article.Revision(), MovedTo: article.MovedTo, MaxCommentDepth: on.MaxCommentDepth,
		Locked: article.Locked, Pinned: slices.Contains(on.Pins, article.ArticleRef), Archived: on.Archived,
		Post: visibility.Post{Readers: on.Readers, State: article.State(), Author: article.Author},
	}
}

// CurrentBoard is the board that it is on.
func (a *ArticleState) CurrentBoard() ids.ID { return cmp.Or(a.MovedTo, a.Board) }

// Sight applies the rule.
func (a *ArticleState) Sight(by viewer.Viewer) visibility.Sight {
	if a == nil {
		return visibility.None
	}
	return visibility.Of(by, a.Post)
}

// IsListed reports whether it belongs in the viewer's lists: of one board, or of any if that is zero.
func (a *ArticleState) IsListed(by viewer.Viewer, board ids.ID) bool {
	return a.Sight(by) == visibility.Listed && (board == 0 || board == a.CurrentBoard())
}

// IsGone reports whether nobody will ever see it again.
func (a *ArticleState) IsGone() bool { return a == nil || a.State.IsFinal() }

// MayEdit refuses an edit of the article itself, by a viewer who sees it.
func (a *ArticleState) MayEdit(by viewer.Viewer) error {
	return cmp.Or(by.MayEdit(a.Author), RefuseIfArchived(a.Archived))
}

// MayComment refuses a new comment.
func (a *ArticleState) MayComment(by viewer.Viewer) error {
	return cmp.Or(by.MustSignIn(), by.MayWrite(), MayAddTo(a.Sight(by), ErrNoArticle), a.isOpenTo(by))
}

// MayEditComment refuses an edit of one of its comments, by a viewer who sees that.
func (a *ArticleState) MayEditComment(by viewer.Viewer, author ids.ID) error {
	return cmp.Or(by.MayEdit(author), a.isOpenTo(by))
}

func (a *ArticleState) isOpenTo(by viewer.Viewer) error {
	if !a.Archived && a.Locked && !by.IsStaff() {
		return errLocked
	}
	return RefuseIfArchived(a.Archived)
}

// The calls for states. The batched ones answer with a slot for each key, nil where the key names nothing.
var (
	// LoadArticleStates is exact.
	LoadArticleStates = rpc.NewCall[[]event.ArticleRef, []*ArticleState]("load_article_states", "article")
	// CachedArticleStates is the call behind ArticleStates.
	CachedArticleStates = rpc.NewCall[[]event.ArticleRef, []*ArticleState]("cached_article_states", "read")
	// CheckArticle asks the article subgraph, which is exact, and falls back on read's cache if that is down.
	CheckArticle = rpc.NewCall[event.ArticleRef, *ArticleState]("check_article", "article", "read")
	// CheckCachedArticle asks read first, for callers to whom speed matters more.
	CheckCachedArticle = rpc.NewCall[event.ArticleRef, *ArticleState]("check_article", "read", "article")
)

// MaxCachedStates is the most that ArticleStates asks the cache for. Of more, few will ever be shown.
const MaxCachedStates = 250

// ArticleStates is for a subgraph that lists articles, or answers for their fields. It must ask for the whole
// page, because its own rows learn of a change only later. The read subgraph answers, since it is updated
// before a change returns. While it is down, the article subgraph does.
func ArticleStates(ctx context.Context, peers *rpc.Client, articles []event.ArticleRef) ([]*ArticleState, error) {
	if len(articles) == 0 {
		return nil, nil
	}
	if len(articles) <= MaxCachedStates {
		if states, err := CachedArticleStates.Do(ctx, peers, articles); !fault.Is(err, fault.Unavailable) {
			return states, err
		}
	}
	return LoadArticleStates.Do(ctx, peers, articles)
}

var (
	// ErrNoArticle is the same for an article that is out of sight and one that never was.
	ErrNoArticle = fault.New(fault.NoArticle, "there is no such article")
	// ErrWithheld is for a comment or a like from someone who sees a post that is in no list.
	ErrWithheld = fault.New(fault.Withheld, "this post is not public, and takes no comments, likes or reports")
	errLocked   = fault.New(fault.Locked, "this article is locked, and only staff may comment")
)

// RequireArticle fails with ErrNoArticle unless the viewer sees the article at this moment. Subgraphs ask
// before each write, and keep no copy that could lag, so that nothing is added after a delete has returned.
func RequireArticle(
	ctx context.Context, ask func(context.Context, event.ArticleRef) (*ArticleState, error), by viewer.Viewer, ref event.ArticleRef,
) (*ArticleState, error) {
	if ref.ID == 0 {
		return nil, ErrNoArticle
	}
	state, err := ask(ctx, ref)
	if err == nil && state.Sight(by) == visibility.None {
		err = ErrNoArticle
	}
	return state, err
}

// MayAddTo refuses a comment or a like, unless the post is there for all of its board's readers. missing is
// the error for one that the viewer does not see.
func MayAddTo(sight visibility.Sight, missing error) error {
	switch sight {
	case visibility.Listed:
		return nil
	case visibility.ByID:
		return ErrWithheld
	default:
		return missing
	}
}
