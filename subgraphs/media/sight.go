package media

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/mediadb"
	"madang/ent/mediadb/usage"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
)

const (
	// A request looks at an image's uses a page at a time, and at no more than maxUsesSeen. Only the uploader can
	// add uses, so the bound hides no image but that of someone who has put it in more posts than that.
	usesAtOnce  = 100
	maxUsesSeen = 1000
)

// use is what decides who sees one use of an image. It is the same for every viewer.
type use struct {
	// within has the facts of all that the viewer must see: nothing for the logo, and for a comment its article too.
	within []visibility.Post
}

func (u use) isSeenBy(by viewer.Viewer) bool {
	return !slices.ContainsFunc(u.within, func(post visibility.Post) bool { return visibility.Of(by, post) == visibility.None })
}

// onlyFor is the facts of what is for one user and staff: a hidden profile, or an earlier version of a post.
func onlyFor(user ids.ID) visibility.Post {
	return visibility.Post{State: visibility.Hidden, Author: user}
}

// whoSees reports whether the viewer sees one of an image's uses, and whether guests are known to.
func (s *Service) whoSees(ctx context.Context, by viewer.Viewer, name string) (isSeen, isPublic bool, err error) {
	// An owner that is down matters only if no other's use decides.
	var failure error
	for after, looked := "", 0; looked < maxUsesSeen && !isSeen; looked += usesAtOnce {
		rows, err := s.db.Read.Usage.Query().Where(usage.Name(name), usage.PlaceGT(after)).Order(usage.ByPlace()).Limit(usesAtOnce).All(ctx)
		if err != nil {
			return false, false, err
		}
		for _, alike := range batch.Group(rows, func(row *mediadb.Usage) byte { return row.Place[0] }) {
			found, err := s.factsOf(ctx, alike)
			if err != nil {
				failure = err
			}
			for _, u := range found {
				if u.isSeenBy(viewer.Viewer{}) {
					return true, true, nil
				}
				isSeen = isSeen || u.isSeenBy(by)
			}
		}
		if len(rows) < usesAtOnce {
			break
		}
		after = rows[len(rows)-1].Place
	}
	if isSeen {
		return true, false, nil
	}
	return false, false, failure
}

// factsOf takes uses of one kind, and leaves out those whose places have gone.
func (s *Service) factsOf(ctx context.Context, rows []*mediadb.Usage) ([]use, error) {
	switch parsePlace(rows[0].Place).kind {
	case inLogo:
		return []use{{}}, nil
	case inProfile:
		return s.factsOfProfiles(ctx, rows)
	case inArticle:
		return s.factsOfArticles(ctx, rows)
	}
	return s.factsOfComments(ctx, rows)
}

func (s *Service) factsOfProfiles(ctx context.Context, rows []*mediadb.Usage) (found []use, err error) {
	users, err := call.LoadUsers.Do(ctx, s.peers, batch.Map(rows, func(row *mediadb.Usage) ids.ID { return parsePlace(row.Place).id }))
	for _, user := range users {
		switch {
		case user == nil:
		case user.ProfileHidden:
			found = append(found, use{[]visibility.Post{onlyFor(user.ID)}})
		default:
			found = append(found, use{})
		}
	}
	return found, err
}

func postOf(row *mediadb.Usage) event.PostRef { return parsePlace(row.Place).post() }

func (s *Service) factsOfArticles(ctx context.Context, rows []*mediadb.Usage) (found []use, err error) {
	articles, err := s.articleStates(ctx, batch.Map(rows, func(row *mediadb.Usage) event.ArticleRef { return postOf(row).Article() }))
	for i, article := range articles {
		if article != nil {
			found = append(found, useInPost(rows[i], article.Post))
		}
	}
	return found, err
}

func (s *Service) factsOfComments(ctx context.Context, rows []*mediadb.Usage) (found []use, err error) {
	comments, err := call.Comments.Standings.Do(ctx, s.peers, batch.Map(rows, postOf))
	if err != nil {
		return nil, err
	}
	var threads []event.ArticleRef
	for _, comment := range comments {
		if comment != nil && !slices.Contains(threads, comment.Article) {
			threads = append(threads, comment.Article)
		}
	}
	articles, err := s.articleStates(ctx, threads)
	if err != nil {
		return nil, err
	}
	for i, comment := range comments {
		if comment == nil {
			continue
		}
		if article := articles[slices.Index(threads, comment.Article)]; article != nil {
			found = append(found, useInPost(rows[i], visibility.Post{State: comment.State, Author: comment.Author}, article.Post))
		}
	}
	return found, nil
}

func useInPost(row *mediadb.Usage, post visibility.Post, above ...visibility.Post) use {
	within := append([]visibility.Post{post}, above...)
	if row.Earlier {
		within = append(within, onlyFor(post.Author))
	}
	return use{within}
}

// articleStates asks the owner first. After a lost event the cache is wrong for a minute, and browsers would add
// their own time to that.
func (s *Service) articleStates(ctx context.Context, articles []event.ArticleRef) ([]*call.ArticleState, error) {
	if len(articles) == 0 {
		return nil, nil
	}
	if states, err := call.LoadArticleStates.Do(ctx, s.peers, articles); !fault.Is(err, fault.Unavailable) {
		return states, err
	}
	return call.CachedArticleStates.Do(ctx, s.peers, articles)
}
