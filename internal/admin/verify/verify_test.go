package verify_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"madang/internal/admin/identity"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/teststores"
	"madang/internal/worker"
)

// squares is derived data for the keys from 1 to its size. The source of each starts as its square.
type squares struct {
	what string
	size int
	// beforePage and beforeStore may block or fail, if they are set.
	beforePage  func(after int) error
	beforeStore func()

	mu             sync.Mutex
	source, stored map[int]int
	// pages is where each page that was read began.
	pages []int
}

func newSquares(what string, size int) *squares {
	s := &squares{what: what, size: size, source: map[int]int{}, stored: map[int]int{}}
	for key := 1; key <= size; key++ {
		s.source[key] = key * key
	}
	return s
}

func (s *squares) table(backfill bool) verify.Table[int, int] {
	return verify.Table[int, int]{
		What: s.what, Stage: verify.Derived, Backfill: backfill, Walk: verify.Keyset(verify.Itself, s.page),
		ID: func(key int) string { return fmt.Sprint(key) }, Want: s.reader(s.source), Have: s.reader(s.stored), Store: s.store,
	}
}

func (s *squares) page(_ context.Context, after int) (keys []int, err error) {
	if s.beforePage != nil {
		if err := s.beforePage(after); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages = append(s.pages, after)
	for key := after + 1; key <= min(s.size, after+verify.PageSize); key++ {
		keys = append(keys, key)
	}
	return keys, nil
}

func (s *squares) reader(values map[int]int) func(context.Context, []int) ([]int, error) {
	return func(_ context.Context, keys []int) ([]int, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return batch.Map(keys, func(key int) int { return values[key] }), nil
	}
}

func (s *squares) store(_ context.Context, changes []verify.Change[int, int]) error {
	if s.beforeStore != nil {
		s.beforeStore()
	}
	for _, change := range changes {
		s.set(s.stored, change.Key, change.Want)
	}
	return nil
}

func (s *squares) set(values map[int]int, key, value int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	values[key] = value
}

func (s *squares) isRight() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Equal(s.source, s.stored)
}

func (s *squares) pagesRead() []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pages)
}

func subgraphOf(t *testing.T, name string, checks ...verify.Runner) *verify.Subgraph {
	stamps := identity.NewDatabase(name, name, teststores.New(t).OpenBase(t))
	return &verify.Subgraph{Name: name, Checks: checks, Stamps: stamps, Log: teststores.Log(t)}
}

// run stands for a process, which keeps nothing but its stamps when it stops.
func run(t *testing.T, subgraphs ...*verify.Subgraph) (r *verify.Repairer, stop func()) {
	r, workers := verify.NewRepairer(subgraphs...), worker.NewGroup(teststores.Log(t))
	t.Cleanup(workers.Stop)
	workers.Go(r.Run)
	return r, workers.Stop
}

func awaitUnfinished(t *testing.T, r *verify.Repairer, want ...verify.Unfinished) {
	t.Helper()
	teststores.Until(t, func() bool {
		left, err := r.Unfinished(t.Context())
		return err == nil && slices.Equal(left, want)
	})
}
