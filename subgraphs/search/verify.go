package search

import (
	"context"
	"errors"
	"fmt"
	"time"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/contract/walk"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/host"
	"madang/subgraphs/search/index"
)

// idTimeout keeps an engine that hangs from holding up the repairs of other subgraphs.
const idTimeout = 2 * time.Second

func (s *Service) declareChecks(h *host.Host) {
	check := func(what string, posts verify.Walk[event.PostRef]) verify.Runner {
		return verify.Check[event.PostRef]{
			What: what, Stage: verify.Derived, Backfill: true, StoreID: s.storeID, Walk: posts, Compare: s.compare, Repair: s.repair,
		}
	}
	// Articles come first, as a comment is found only through its article. The last check is for posts whose rows
	// are gone, which the owners do not list.
	h.AddChecks(
		check("indexed article", verify.Keys(walk.Articles(h.Peers), event.ArticleRef.Post)),
		check("indexed comment", verify.Keys(walk.Comments(h.Peers), event.CommentRef.Post)),
		check("entry of the search index", s.walkIndex(func(entry index.Entry) bool { return !entry.State.IsFinal() })),
	)
}

// storeID changes when the index may lack what a backfill has put in it.
func (s *Service) storeID(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, idTimeout)
	defer cancel()
	id, err := s.index.id(ctx)
	if err != nil {
		return ""
	}
	tenure, err := s.tenure(ctx)
	if err != nil {
		return ""
	}
	return id + " " + tenure
}

// walkIndex walks the posts whose entries match.
func (s *Service) walkIndex(matches func(index.Entry) bool) verify.Walk[event.PostRef] {
	return func(ctx context.Context, after string) (posts []event.PostRef, next string, err error) {
		var entries []index.Entry
		err = s.index.do(ctx, func(engine index.Engine) (err error) {
			entries, next, err = engine.Scan(ctx, after, verify.PageSize)
			return err
		})
		for _, entry := range entries {
			if matches(entry) {
				posts = append(posts, entry.Post)
			}
		}
		return posts, next, err
	}
}

func (s *Service) compare(ctx context.Context, posts []event.PostRef) (suspects []verify.Suspect[event.PostRef], err error) {
	stored, err := s.index.entries(ctx, posts)
	if err != nil {
		return nil, err
	}
	wanted, err := s.wanted(ctx, posts)
	if err != nil {
		return nil, err
	}
	for _, post := range posts {
		if have, want := stored[post], wanted[post]; !serves(have, want) || isAhead(have, want) {
			suspects = append(suspects, verify.Differs(post, graph.PostID(post), describe(have), describe(want)))
		}
	}
	return suspects, nil
}

// repair passes a comment that keeps changing, since its own events keep indexing it.
func (s *Service) repair(ctx context.Context, posts []event.PostRef) error {
	stored, err := s.index.entries(ctx, posts)
	if err != nil {
		return err
	}
	if err := s.reindex(ctx, posts, stored); !errors.Is(err, verify.ErrUnsettled) {
		return err
	}
	return nil
}

func describe(entry index.Entry) string {
	switch {
	case entry == index.Entry{}:
		return "none"
	case entry.State.IsFinal():
		return string(entry.State)
	}
	description := fmt.Sprintf("revision %d.%d", versionOf(entry), entry.Revision%(1<<changeBits))
	if entry.State != visibility.Live {
		description += " " + string(entry.State)
	}
	if entry.Author != 0 {
		description += " by " + graph.UserID(entry.Author)
	}
	if entry.Board != 0 {
		description += " on " + graph.BoardID(entry.Board)
	}
	return description
}
