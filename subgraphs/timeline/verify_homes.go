package timeline

import (
	"context"
	"fmt"
	"slices"

	"madang/contract/event"
	"madang/contract/walk"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/lru"
	"madang/subgraphs/timeline/rows"
)

const (
	// segmentSize is how many IDs of one home timeline are in memory at a time.
	segmentSize = 200_000
	// listBytesKept is how much of authors' lists the readers share. An entry is three IDs.
	listBytesKept, entryBytes = 24 << 20, 24
)

// homeCheck finds what a page of readers' home timelines lack. Entries that should not be there do
// no harm, as they are left out on read.
type homeCheck struct {
	*Service
	oldest ids.ID
	lists  *lru.Cache[listPage, []rows.Entry]
}

type listPage struct{ author, before ids.ID }

// segment is part of a home timeline: its articles with IDs from since, inclusive, to before, exclusive.
type segment struct {
	since, before ids.ID
	// articles is oldest first.
	articles []ids.ID
}

func (s segment) lacks(article ids.ID) bool {
	_, has := slices.BinarySearch(s.articles, article)
	return !has && s.since <= article && article < s.before
}

func (s *Service) newHomeCheck() homeCheck {
	return homeCheck{Service: s, oldest: s.horizon(), lists: lru.New[listPage, []rows.Entry](listBytesKept)}
}

// compareHomes describes a timeline by its oldest missing article. That stays the same while new articles are
// being delivered, so a recheck can tell a real gap from a fan-out in progress.
func (s *Service) compareHomes(ctx context.Context, readers []ids.ID) ([]verify.Suspect[ids.ID], error) {
	c := s.newHomeCheck()
	return eachReader(ctx, s, readers, func(ctx context.Context, r reader) ([]verify.Suspect[ids.ID], error) {
		oldest, count := event.ArticleRef{ID: ids.Max}, 0
		err := c.eachMissing(ctx, r, func(missing []rows.Entry) error {
			if last := slices.MaxFunc(missing, newestFirst).Article; last.ID < oldest.ID {
				oldest = last
			}
			count += len(missing)
			return nil
		})
		if count == 0 || err != nil {
			return nil, err
		}
		return []verify.Suspect[ids.ID]{verify.Differs(r.id, graph.UserID(r.id), "no "+graph.ArticleID(oldest), fmt.Sprint(count, " added"))}, nil
	})
}

func (s *Service) repairHomes(ctx context.Context, readers []ids.ID) error {
	c := s.newHomeCheck()
	_, err := eachReader(ctx, s, readers, func(ctx context.Context, r reader) ([]struct{}, error) {
		err := c.eachMissing(ctx, r, func(missing []rows.Entry) error { return s.rows.Deliver(ctx, []ids.ID{r.id}, missing) })
		if err != nil {
			return nil, err
		}
		return nil, s.homes.Drop(ctx, r.id)
	})
	return err
}

// eachMissing hands over, in batches, the live articles that the reader's timeline lacks.
func (c homeCheck) eachMissing(ctx context.Context, r reader, take func([]rows.Entry) error) error {
	hasPosts, err := c.hasAnyPost(ctx, r.follows)
	if !hasPosts {
		return err
	}
	var missing []rows.Entry
	for home := (segment{since: ids.Max}); home.since > c.oldest; {
		if home, err = c.readSegment(ctx, r.id, home.since); err != nil {
			return err
		}
		for _, follow := range r.follows {
			err := c.eachExpected(ctx, follow, home.since, func(entry rows.Entry) (err error) {
				if home.lacks(entry.Article.ID) {
					missing = append(missing, entry)
				}
				if len(missing) == verify.PageSize {
					err, missing = c.takeLive(ctx, missing, take), nil
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return c.takeLive(ctx, missing, take)
}

func (c homeCheck) hasAnyPost(ctx context.Context, follows []event.Follow) (bool, error) {
	for _, follow := range follows {
		if posts, err := c.readList(ctx, listPage{author: follow.Followed}); len(posts) > 0 || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}

func (c homeCheck) readSegment(ctx context.Context, reader, before ids.ID) (segment, error) {
	home := segment{since: before, before: before}
	for len(home.articles) < segmentSize && home.since > c.oldest {
		wanted := rows.Range{Since: c.oldest, Limit: 4 * verify.PageSize}
		if home.since != ids.Max {
			wanted.Before = home.since
		}
		entries, err := c.rows.Home(ctx, reader, wanted)
		if err != nil {
			return home, err
		}
		for _, entry := range entries {
			home.articles, home.since = append(home.articles, entry.Article.ID), entry.Article.ID
		}
		if len(entries) < wanted.Limit {
			home.since = c.oldest
		}
	}
	slices.Reverse(home.articles)
	return home, nil
}

// eachExpected visits the articles that a follow should have delivered, down to floor: all since it began,
// and backfillSize from before. Deleted articles count towards that number, because they may have been live
// when the backfill ran.
func (c homeCheck) eachExpected(ctx context.Context, follow event.Follow, floor ids.ID, visit func(rows.Entry) error) error {
	for page, older := (listPage{author: follow.Followed}), 0; ; {
		posts, err := c.readList(ctx, page)
		if err != nil {
			return err
		}
		for _, post := range posts {
			if post.Article.ID < follow.Since {
				older++
			}
			if older > backfillSize || post.Article.ID < floor {
				return nil
			}
			if err := visit(post); err != nil {
				return err
			}
			page.before = post.Article.ID
		}
		if len(posts) < verify.PageSize {
			return nil
		}
	}
}

func (c homeCheck) readList(ctx context.Context, page listPage) ([]rows.Entry, error) {
	if posts, kept := c.lists.Get(page); kept {
		return posts, nil
	}
	posts, err := c.rows.Posts(ctx, page.author, rows.Range{Before: page.before, Since: c.oldest, Limit: verify.PageSize})
	if err == nil {
		c.lists.Add(page, posts, cap(posts)*entryBytes)
	}
	return posts, err
}

// takeLive asks the owner and not read, whose cache would fill with every article of the site.
func (c homeCheck) takeLive(ctx context.Context, entries []rows.Entry, take func([]rows.Entry) error) error {
	live, err := walk.LiveAmong(ctx, c.peers, batch.Map(entries, func(e rows.Entry) event.ArticleRef { return e.Article }))
	if len(live) == 0 || err != nil {
		return err
	}
	return take(batch.Map(live, entryOf))
}
