package search

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/worker"
	"madang/subgraphs/search/index"
)

// An engine keeps removed text in its files until it rewrites them, which takes longer than an event may. So the
// handler of a deletion only adds a request to a stamp, and a worker serves all that are there at once.
const (
	erasuresStamp = "search_erasures"
	maxErasures   = 1000

	erasureTimeout = 2 * time.Hour
	// erasurePoll is how soon a process finds the requests that another has left behind.
	erasurePoll  = time.Minute
	erasureRetry = time.Second
	// restFactor keeps rewriting to a tenth of the time, however many accounts are deleted.
	restFactor = 9
	maxRest    = time.Hour
)

// applyDeletion notes the request on a site without an index too, in case that comes back.
func (s *Service) applyDeletion(ctx context.Context, deletion event.Deletion) error {
	if !deletion.DeletePosts {
		return nil
	}
	// The suffix tells this request from an earlier one for the same user, which may be half done.
	request := deletion.User.String() + ":" + rand.Text()[:8]
	err := s.changeErasures(ctx, func(requests []string) ([]string, error) {
		switch {
		case len(requests) < maxErasures:
			return append(requests, request), nil
		case s.index == nil:
			return requests, nil // Any one of them has all removed text erased.
		}
		return nil, errors.New("too many erasures are waiting")
	})
	if err != nil {
		return fault.Outage("search", err)
	}
	select {
	case s.erasureDue <- struct{}{}:
	default:
	}
	return nil
}

func (s *Service) changeErasures(ctx context.Context, change func([]string) ([]string, error)) error {
	for {
		old, err := s.stamps.Stamp(ctx, erasuresStamp)
		if err != nil {
			return err
		}
		requests, err := change(strings.Fields(old))
		if err != nil {
			return err
		}
		if swapped, err := s.stamps.SwapStamp(ctx, erasuresStamp, old, strings.Join(requests, " ")); swapped || err != nil {
			return err
		}
	}
}

func (s *Service) runErasures(ctx context.Context) {
	for failing := false; ; {
		left, rewriting, err := s.eraseOnce(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.WarnContext(ctx, "erasing posts from the search index failed, and will be retried", "error", err)
		}
		failing = err != nil
		if !worker.Sleep(ctx, min(restFactor*rewriting, maxRest)) {
			return
		}
		pause := erasurePoll
		if left || failing {
			pause = erasureRetry
		}
		select {
		case <-s.erasureDue:
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// eraseOnce serves the requests for users whose posts the owners have finished deleting, and says if others are left.
// rewriting leaves out the time spent asking, as a slow store is no reason to rest.
func (s *Service) eraseOnce(ctx context.Context) (left bool, rewriting time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, erasureTimeout)
	defer cancel()
	stamp, err := s.stamps.Stamp(ctx, erasuresStamp)
	if err != nil {
		return false, 0, err
	}
	var ripe []string
	authors := map[ids.ID]bool{}
	for request := range strings.FieldsSeq(stamp) {
		var author ids.ID
		user, _, _ := strings.Cut(request, ":")
		ids.Split(user, &author)
		if hasPosts, err := call.HasPosts(ctx, s.peers, author); err != nil {
			return false, 0, err
		} else if hasPosts {
			left = true
			continue
		}
		ripe, authors[author] = append(ripe, request), true
	}
	if len(ripe) == 0 {
		return left, 0, nil
	}
	began := time.Now()
	err = s.erase(ctx, authors)
	if rewriting = time.Since(began); err != nil {
		return false, rewriting, err
	}
	s.log.InfoContext(ctx, "the posts of deleted accounts have left the search index", "accounts", len(authors))
	return left, rewriting, s.changeErasures(ctx, func(requests []string) ([]string, error) {
		return slices.DeleteFunc(requests, func(request string) bool { return slices.Contains(ripe, request) }), nil
	})
}

// erase first removes the authors' posts itself, because the events of their deletes may still be waiting.
func (s *Service) erase(ctx context.Context, authors map[ids.ID]bool) error {
	walk := s.walkIndex(func(entry index.Entry) bool { return authors[entry.Author] })
	for after, more := "", true; more; more = after != "" {
		posts, next, err := walk(ctx, after)
		if err != nil {
			return err
		}
		if err := s.reindex(ctx, posts, nil); err != nil {
			return err
		}
		after = next
	}
	return s.index.do(ctx, func(engine index.Engine) error { return engine.Erase(ctx) })
}
