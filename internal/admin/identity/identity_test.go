package identity_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"madang/ent/basedb"
	"madang/internal/admin/identity"
	"madang/internal/cache"
	"madang/internal/cache/rediscache"
	"madang/internal/clock"
	"madang/internal/events/stream"
	"madang/internal/store/instance"
	"madang/internal/store/sqldb"
	"madang/internal/teststores"
)

// deployment is a site whose services each have one database, and share a broker.
type deployment struct {
	t         *testing.T
	bus       *stream.Bus
	databases map[string]*sqldb.DB
}

func deploy(t *testing.T) *deployment {
	return &deployment{t: t, bus: teststores.New(t).OpenBus(t, nil), databases: map[string]*sqldb.DB{}}
}

func (d *deployment) process(subgraphs ...string) identity.Stores {
	stores := identity.Stores{
		Subgraphs: []string{"a", "b", "derived"}, Broker: identity.Broker{Stamps: d.bus, Name: "the broker"}, Log: teststores.Log(d.t),
	}
	for _, name := range subgraphs {
		if d.databases[name] == nil {
			d.databases[name] = teststores.New(d.t).OpenBase(d.t)
		}
		db := identity.NewDatabase(name, "database "+name, d.databases[name])
		db.Derived = name == "derived"
		stores.Databases = append(stores.Databases, db)
	}
	return stores
}

func (d *deployment) join(subgraphs ...string) error {
	_, err := identity.Join(d.t.Context(), d.process(subgraphs...))
	return err
}

func TestServicesThatStartTogetherOrLaterAreOneSite(t *testing.T) {
	d := deploy(t)
	var starts errgroup.Group
	for _, subgraphs := range [][]string{{"a"}, {"a"}, {"derived"}, {"derived", "a"}, {}} {
		stores := d.process(subgraphs...)
		starts.Go(func() error {
			_, err := identity.Join(t.Context(), stores)
			return err
		})
	}
	require.NoError(t, starts.Wait())
	require.NoError(t, d.join("a", "b", "derived"), "a subgraph that is new")

	delete(d.databases, "b")
	require.ErrorContains(t, d.join("b"), "database b is missing or empty, but the broker remembers")
	delete(d.databases, "derived")
	require.ErrorContains(t, d.join("derived"), "run madang rebuild")
	require.NoError(t, d.join("a", "derived"))
	require.NoError(t, d.join("derived"))
}

func TestBrokerOfAnotherSiteIsRefusedAndANewOneIsNot(t *testing.T) {
	ours, theirs := deploy(t), deploy(t)
	require.NoError(t, ours.join("a"))
	require.NoError(t, theirs.join("a"))
	ours.bus = theirs.bus
	require.ErrorContains(t, ours.join("a"), "the broker and database a belong to different sites")
	require.NoError(t, theirs.join("a"))
	ours.bus = deploy(t).bus
	require.NoError(t, ours.join("a"))
}

func TestNewEraReachesOtherProcessesUntilTheyHaveRepaired(t *testing.T) {
	d, ctx, servers := deploy(t), t.Context(), teststores.New(t)
	finder, err := identity.Join(ctx, d.process("a"))
	require.NoError(t, err)
	stores, client := d.process("derived"), servers.OpenRedis(t)
	stores.Caches = identity.Caches{Backends: []*cache.Backend{rediscache.New(client)}, Namespace: servers.Namespace, Copies: []string{"copy"}, Originals: []string{"original"}}
	other, err := identity.Join(ctx, stores)
	require.NoError(t, err)

	// pass reports which keys survive it, and whether it rebuilds.
	pass := func(outcome error) (kept []string, rebuilt bool) {
		for _, service := range []string{"copy", "original"} {
			require.NoError(t, client.Set(ctx, servers.Namespace+":"+service+":key", 1, 0).Err())
		}
		require.NoError(t, other.FollowEra(ctx))
		require.ErrorIs(t, other.Repair(ctx, func(context.Context, string) error { rebuilt = true; return outcome }), outcome)
		for _, service := range []string{"copy", "original"} {
			if client.Exists(ctx, servers.Namespace+":"+service+":key").Val() == 1 {
				kept = append(kept, service)
			}
		}
		return kept, rebuilt
	}
	expect := func(outcome error, wantRebuilt bool, wantKept ...string) {
		t.Helper()
		kept, rebuilt := pass(outcome)
		require.Equal(t, wantKept, kept)
		require.Equal(t, wantRebuilt, rebuilt)
	}
	expect(nil, false, "copy", "original")
	require.NoError(t, finder.StartEra(ctx, "a test"))
	expect(errors.New("cut short"), true, "original")
	expect(nil, true, "copy", "original")
	expect(nil, false, "copy", "original")
}

func TestRedisThatComesBackFromASnapshotIsEmptied(t *testing.T) {
	d, ctx, servers := deploy(t), t.Context(), teststores.New(t)
	client, beats, copyKey := servers.OpenRedis(t), servers.Namespace+":identity", servers.Namespace+":copy:key"
	start := func() *identity.Site {
		stores := d.process("a")
		stores.Caches = identity.Caches{Backends: []*cache.Backend{rediscache.New(client)}, Namespace: servers.Namespace, Copies: []string{"copy"}}
		site, err := identity.Join(ctx, stores)
		require.NoError(t, err)
		require.NoError(t, site.Enter(ctx, false))
		return site
	}
	running := start()
	snapshot := client.HGetAll(ctx, beats).Val()
	beat := func() *identity.Site {
		require.NoError(t, running.Beat(ctx))
		return running
	}
	survives := func(next func() *identity.Site) bool {
		require.NoError(t, client.Set(ctx, copyKey, 1, 0).Err())
		running = next()
		require.NoError(t, running.FollowEra(ctx))
		return client.Exists(ctx, copyKey).Val() == 1
	}
	for _, next := range []func() *identity.Site{beat, start} {
		require.True(t, survives(next))
		require.NoError(t, client.HSet(ctx, beats, snapshot).Err())
		require.False(t, survives(next))
		require.True(t, survives(next))
	}
}

func TestStoresOfAnEarlierReleaseAreAdoptedAndRepairedOnce(t *testing.T) {
	d, ctx := deploy(t), t.Context()
	d.process("derived")
	_, err := instance.Join(ctx, basedb.Connect(d.databases["derived"].Autocommit()), clock.System)
	require.NoError(t, err)
	rebuilds := 0
	for range 2 {
		site, err := identity.Join(ctx, d.process("derived"))
		require.NoError(t, err)
		require.NoError(t, site.FollowEra(ctx))
		require.NoError(t, site.Repair(ctx, func(context.Context, string) error { rebuilds++; return nil }))
		require.Equal(t, 1, rebuilds)
	}
}
