package rowstest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"madang/internal/ids"
)

func (s *suite) postsAndHomeAreKeptApart(t *testing.T) {
	user := s.newUser()
	ownersAreKeptApart(t, s.posts(user), s.home(user))
}

func (s *suite) postsOutliveRetention(t *testing.T) {
	l := s.newPosts()
	e := l.aged(0, 2*retention, 15*retention)
	l.add(t, e...)
	l.requirePages(t, 2, e)
}

func (s *suite) homeReachesBackToRetention(t *testing.T) {
	l := s.newHome()
	e := l.aged(0, retention-time.Hour, retention+time.Hour)
	l.add(t, e...)
	found := l.all(t)
	require.GreaterOrEqual(t, len(found), 2, "only the last may be dropped")
	require.Equal(t, e[:len(found)], found)
}

func (s *suite) emptyDeliveryDoesNothing(t *testing.T) {
	reader := s.newUser()
	l := s.home(reader)
	require.NoError(t, s.store.Deliver(t.Context(), nil, nil))
	require.NoError(t, s.store.Deliver(t.Context(), nil, l.aged(0)))
	require.NoError(t, s.store.Deliver(t.Context(), []ids.ID{reader}, nil))
	require.Empty(t, l.all(t))
}

func (s *suite) concurrentDeliveriesReachEveryReader(t *testing.T) {
	readers := make([]ids.ID, 300)
	for i := range readers {
		readers[i] = s.newUser()
	}
	e := s.newPosts().aged(0, time.Hour, 30*day, 90*day)
	var deliveries errgroup.Group
	for i := range len(e) - 1 { // They overlap, as a backfill and a fan-out can.
		deliveries.Go(func() error { return s.store.Deliver(t.Context(), readers, e[i:i+2]) })
	}
	require.NoError(t, deliveries.Wait())
	for _, reader := range readers {
		require.Equal(t, e, s.home(reader).all(t))
	}
}
