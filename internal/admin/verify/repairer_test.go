package verify_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/admin/verify"
	"madang/internal/teststores"
)

// stallAt fails the page that begins after the given key, until goOn is called.
func (s *squares) stallAt(key int) (goOn func()) {
	var released atomic.Bool
	s.beforePage = func(after int) error {
		if after == key && !released.Load() {
			return errors.New("a peer is down")
		}
		return nil
	}
	return func() { released.Store(true) }
}

func TestBackfillGoesOnFromItsPlaceAndRunsOnce(t *testing.T) {
	t.Parallel()
	added, old := newSquares("added", 1200), newSquares("old", 10)
	subgraph, goOn := subgraphOf(t, "a", old.table(false).Check(), added.table(true).Check()), added.stallAt(1000)
	r, stop := run(t, subgraph)
	awaitUnfinished(t, r, verify.Unfinished{Subgraph: "a", Check: "added", Backfill: true, Compared: 1000})
	stop()

	goOn()
	r, _ = run(t, subgraph)
	awaitUnfinished(t, r)
	assert.True(t, added.isRight())
	assert.Equal(t, []int{0, 500, 1000}, added.pagesRead())
	assert.Empty(t, old.pagesRead(), "nothing has put it in doubt")
}

func TestBackfillComesBeforeARepairAndServesItToo(t *testing.T) {
	t.Parallel()
	added, old := newSquares("added", 600), newSquares("old", 10)
	old.beforePage = func(int) error {
		assert.True(t, added.isRight())
		return nil
	}
	subgraph := subgraphOf(t, "a", old.table(false).Check(), added.table(true).Check())
	require.NoError(t, verify.NewRepairer(subgraph).Doubt(t.Context(), subgraph, "an era"))
	r, _ := run(t, subgraph)
	awaitUnfinished(t, r)
	assert.True(t, old.isRight())
	assert.Equal(t, []int{0, 500}, added.pagesRead())

	require.NoError(t, r.Doubt(t.Context(), subgraph, "an era"))
	awaitUnfinished(t, r)
	assert.Equal(t, []int{0}, old.pagesRead(), "the same doubt, from another process")
}

func TestNewDoubtReachesKeysThatWereAlreadyPassed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		backfill         bool
		passed, nextPage int
	}{
		"a repair starts over":             {false, 50_000, 0},
		"a young backfill starts over":     {true, 500, 0},
		"an older backfill finishes first": {true, 50_000, 50_000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSquares("square", c.passed+100)
			subgraph, goOn := subgraphOf(t, "a", s.table(c.backfill).Check()), s.stallAt(c.passed)
			require.NoError(t, verify.NewRepairer(subgraph).Doubt(t.Context(), subgraph, "first"))
			r, stop := run(t, subgraph)
			awaitUnfinished(t, r, verify.Unfinished{Subgraph: "a", Check: "square", Backfill: c.backfill, Compared: c.passed})
			stop()

			s.set(s.source, 1, 7)
			require.NoError(t, r.Doubt(t.Context(), subgraph, "second"))
			goOn()
			r, _ = run(t, subgraph)
			awaitUnfinished(t, r)
			assert.True(t, s.isRight())
			assert.Equal(t, c.nextPage, s.pagesRead()[c.passed/verify.PageSize])
		})
	}
}

func TestSubgraphThatFailsHoldsUpNoOtherAndIsRetried(t *testing.T) {
	t.Parallel()
	failing, other := newSquares("failing", 10), newSquares("other", 10)
	goOn := failing.stallAt(0)
	run(t, subgraphOf(t, "a", failing.table(true).Check()), subgraphOf(t, "b", other.table(true).Check()))
	teststores.Until(t, other.isRight)
	goOn()
	teststores.Until(t, failing.isRight)
}

func TestCopyThatIsOvertakenDoesNotTakeThePlaceBack(t *testing.T) {
	t.Parallel()
	s := newSquares("square", 1200)
	subgraph, held, release := subgraphOf(t, "a", s.table(true).Check()), make(chan struct{}), make(chan struct{})
	var calls atomic.Int32
	s.beforePage = func(int) error {
		if calls.Add(1) == 1 {
			close(held)
			<-release
		}
		return nil
	}
	slow := make(chan error, 1)
	go func() { _, err := verifyAll(t.Context(), verify.NewRepairer(subgraph), true); slow <- err }()
	teststores.Receive(t, held)
	quick, _ := run(t, subgraph)
	awaitUnfinished(t, quick)
	close(release)
	require.NoError(t, teststores.Receive(t, slow))
	assert.Equal(t, []int{0, 500, 1000, 0, 0, 500, 1000}, s.pagesRead(), "the backfill, the overtaken page, and the comparison")
}

// verifyAll returns the notes that are more than progress.
func verifyAll(ctx context.Context, r *verify.Repairer, repair bool) (notes []verify.Note, err error) {
	err = r.Verify(ctx, verify.Options{Repair: repair, Settled: func(context.Context) bool { return true }, Note: func(note verify.Note) {
		if note.Unfilled || note.Difference != nil {
			notes = append(notes, note)
		}
	}})
	return notes, err
}

func TestVerifyNamesAnUnfinishedBackfillAndRebuildFinishesIt(t *testing.T) {
	t.Parallel()
	s := newSquares("square", 600)
	r := verify.NewRepairer(subgraphOf(t, "a", s.table(true).Check()))
	expect := func(repair bool, want ...verify.Note) {
		t.Helper()
		notes, err := verifyAll(t.Context(), r, repair)
		require.NoError(t, err)
		assert.Equal(t, want, notes)
	}
	expect(false, verify.Note{Check: "square", Unfilled: true})
	expect(true)
	assert.True(t, s.isRight())

	s.set(s.stored, 3, 0)
	expect(false, verify.Note{Check: "square", Difference: &verify.Difference{What: "square", ID: "3", Found: "none", Expected: "9"}})
}

func TestImportLeavesNoBackfillToDo(t *testing.T) {
	t.Parallel()
	s := newSquares("square", 600)
	r := verify.NewRepairer(subgraphOf(t, "a", s.table(true).Check()))
	require.NoError(t, r.FinishImport(t.Context(), func(verify.Note) {}))
	assert.True(t, s.isRight())
	awaitUnfinished(t, r)
}

func TestOnlyAnImportReadsASharedWalkOnce(t *testing.T) {
	t.Parallel()
	first, second := newSquares("first", 600), newSquares("second", 600)
	a, b := first.table(false), second.table(false)
	a.Walk = verify.Shared("keys", a.Walk)
	b.Walk = a.Walk
	r := verify.NewRepairer(subgraphOf(t, "a", a.Check()), subgraphOf(t, "b", b.Check()))
	require.NoError(t, r.FinishImport(t.Context(), func(verify.Note) {}))
	assert.True(t, first.isRight() && second.isRight())
	assert.Equal(t, []int{0, 500}, first.pagesRead())

	_, err := verifyAll(t.Context(), r, false)
	require.NoError(t, err)
	assert.Len(t, first.pagesRead(), 6)
}

func TestBackfillRunsAgainForAnotherStoreAndAfterAnImport(t *testing.T) {
	t.Parallel()
	s, store := newSquares("square", 10), "first"
	check := s.table(true).Check()
	check.StoreID = func(context.Context) string { return store }
	r := verify.NewRepairer(subgraphOf(t, "a", check))
	due := verify.Unfinished{Subgraph: "a", Check: "square", Backfill: true}
	fill := func() {
		_, err := verifyAll(t.Context(), r, true)
		require.NoError(t, err)
		awaitUnfinished(t, r)
	}
	fill()
	store = ""
	awaitUnfinished(t, r) // An outage is no loss.
	store = "second"
	awaitUnfinished(t, r, due)
	fill()

	s.set(s.stored, 3, 0)
	require.NoError(t, r.FinishImport(t.Context(), func(verify.Note) {}))
	assert.False(t, s.isRight(), "the import leaves it to the site")
	awaitUnfinished(t, r, due)
}
