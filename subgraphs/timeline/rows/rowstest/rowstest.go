// Package rowstest holds the tests that every rows.Store must pass.
package rowstest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

const (
	day       = 24 * time.Hour
	retention = 365 * day
)

// today is late enough for every ID to be above 2^60, where a float would lose its low bits.
var today = time.Date(2031, time.March, 14, 15, 9, 26, 0, time.UTC)

// Run tests a store against the contract. It calls open once, for an empty store, and gives each
// test users of its own.
func Run(t *testing.T, open func(t *testing.T, retention time.Duration, now clock.Clock) rows.Store) {
	s := &suite{store: open(t, retention, clock.NewManual(today).Now), lastUser: 1 << 62}
	for _, kind := range []struct {
		name string
		new  func() list
	}{{"Posts", s.newPosts}, {"Home", s.newHome}} {
		t.Run(kind.name, func(t *testing.T) {
			t.Run("NewestComeFirst", func(t *testing.T) { newestComeFirst(t, kind.new()) })
			t.Run("RangeSelects", func(t *testing.T) { rangeSelects(t, kind.new()) })
			t.Run("OneMillisecondHoldsSeveral", func(t *testing.T) { oneMillisecondHoldsSeveral(t, kind.new()) })
			t.Run("PagesCrossEmptyStretches", func(t *testing.T) { pagesCrossEmptyStretches(t, kind.new()) })
			t.Run("RepeatsChangeNothing", func(t *testing.T) { repeatsChangeNothing(t, kind.new()) })
			t.Run("OwnersAreKeptApart", func(t *testing.T) { ownersAreKeptApart(t, kind.new(), kind.new()) })
		})
	}
	t.Run("PostsAndHomeAreKeptApart", s.postsAndHomeAreKeptApart)
	t.Run("PostsOutliveRetention", s.postsOutliveRetention)
	t.Run("HomeReachesBackToRetention", s.homeReachesBackToRetention)
	t.Run("EmptyDeliveryDoesNothing", s.emptyDeliveryDoesNothing)
	t.Run("ConcurrentDeliveriesReachEveryReader", s.concurrentDeliveriesReachEveryReader)
	t.Run("AgreesWithModel", s.agreesWithModel)
}

type suite struct {
	store    rows.Store
	lastUser ids.ID
}

// newUser gives IDs that differ only in their lowest bits.
func (s *suite) newUser() ids.ID {
	s.lastUser++
	return s.lastUser
}

// list is one user's posts or home timeline, so that a test can be written once for both.
type list struct {
	author ids.ID
	add    func(t *testing.T, entries ...rows.Entry)
	read   func(t *testing.T, wanted rows.Range) []rows.Entry
}

func (s *suite) newPosts() list { return s.posts(s.newUser()) }
func (s *suite) newHome() list  { return s.home(s.newUser()) }

func (s *suite) posts(author ids.ID) list {
	return list{
		author: author,
		add: func(t *testing.T, entries ...rows.Entry) {
			for _, entry := range entries {
				require.NoError(t, s.store.AddPosts(t.Context(), entry))
			}
		},
		read: func(t *testing.T, wanted rows.Range) []rows.Entry {
			entries, err := s.store.Posts(t.Context(), author, wanted)
			require.NoError(t, err)
			return nilIfEmpty(entries)
		},
	}
}

func (s *suite) home(reader ids.ID) list {
	return list{
		author: s.newUser(),
		add: func(t *testing.T, entries ...rows.Entry) {
			require.NoError(t, s.store.Deliver(t.Context(), []ids.ID{reader}, entries))
		},
		read: func(t *testing.T, wanted rows.Range) []rows.Entry {
			entries, err := s.store.Home(t.Context(), reader, wanted)
			require.NoError(t, err)
			return nilIfEmpty(entries)
		},
	}
}

// nilIfEmpty leaves a store free to return either.
func nilIfEmpty(entries []rows.Entry) []rows.Entry {
	if len(entries) == 0 {
		return nil
	}
	return entries
}

// entry is an article of the given age, told from others of its millisecond by its low bits.
func (l list) entry(age time.Duration, lowBits ids.ID) rows.Entry {
	// An article has one author, so each gets a node number of its own.
	id := ids.FirstAt(today.Add(-age)) + (l.author%ids.MaxNode)<<12 + lowBits
	return rows.Entry{Article: event.ArticleRef{ID: id, Board: 1<<61 + id%1009}, Author: l.author}
}

// aged makes an entry for each age.
func (l list) aged(ages ...time.Duration) (entries []rows.Entry) {
	for _, age := range ages {
		entries = append(entries, l.entry(age, 1))
	}
	return entries
}

func (l list) all(t *testing.T) []rows.Entry { return l.read(t, rows.Range{Limit: 10_000}) }

// requirePages reads to the end by cursor, and requires every page but the last to be full.
func (l list) requirePages(t *testing.T, size int, want []rows.Entry) {
	t.Helper()
	wanted := rows.Range{Limit: size}
	for len(want) > 0 {
		page := want[:min(size, len(want))]
		require.Equal(t, page, l.read(t, wanted), "%+v", wanted)
		want, wanted.Before = want[len(page):], page[len(page)-1].Article.ID
	}
	require.Empty(t, l.read(t, wanted))
}
