package cassandra

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
	"github.com/stretchr/testify/require"

	"madang/internal/clock"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/timeline/rows"
)

var outages = map[string]func(*teststores.Proxy){"gone": (*teststores.Proxy).Cut, "silent": (*teststores.Proxy).Silence}

func (f *fixture) behindProxy(t *testing.T) *teststores.Proxy {
	proxy := teststores.StartProxy(t, f.Cassandra)
	f.settings.Hosts = []string{proxy.Addr}
	return proxy
}

func TestOutageIsUnavailableUntilTheServerReturns(t *testing.T) {
	for name, begin := range outages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			proxy := f.behindProxy(t)
			store := f.open(t)
			requireRoundTrip(t, store, entryAt(time.Now()))

			// Twice, as a driver that found its way round the proxy when it reconnected would miss the second.
			for round := range 2 {
				// In a new bucket, so that an index write fails and has to be made again.
				entry := entryAt(time.Now().Add(time.Duration(round+1) * postTables.span))
				begin(proxy)
				requireUnavailable(t, store, entry)
				proxy.Restore()
				teststores.Until(t, func() bool {
					_, err := store.Home(t.Context(), reader, firstPage)
					return err == nil
				})
				requireRoundTrip(t, store, entry)
			}
		})
	}
}

func requireUnavailable(t *testing.T, store *Store, entry rows.Entry) {
	readers := make([]ids.ID, 5000)
	for i := range readers {
		readers[i] = reader + ids.ID(i)
	}
	var calls sync.WaitGroup
	var errs [4]error
	for i, call := range []func() error{
		func() error { return store.AddPosts(t.Context(), entry) },
		func() error { return store.Deliver(t.Context(), readers, []rows.Entry{entry}) },
		func() error { _, err := store.Posts(t.Context(), author, firstPage); return err },
		func() error { _, err := store.Home(t.Context(), reader, firstPage); return err },
	} {
		calls.Go(func() { errs[i] = call() })
	}
	calls.Wait()
	for i, err := range errs {
		require.True(t, fault.Is(err, fault.Unavailable), "call %d: %v", i, err)
	}
}

func TestUnreachableServerIsOneLineWithoutThePassword(t *testing.T) {
	for name, begin := range outages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.settings.Username, f.settings.Password = "madang", password
			proxy := f.behindProxy(t)
			begin(proxy)
			_, err := f.tryOpen(t)
			requireClear(t, err, "Cassandra at "+proxy.Addr)
		})
	}
}

// A node that cannot read system_auth gives the same error as it does here.
func TestUnauthorizedIsUnavailableUntilTheRightsReturn(t *testing.T) {
	address, keys := os.Getenv("MADANG_TEST_CASSANDRA_SECURED"), os.Getenv("MADANG_TEST_CASSANDRA_KEYS")
	if address == "" {
		t.Skip("needs the server cassandra_secured")
	}
	role, certificate := teststores.New(t).Namespace, filepath.Join(keys, "cert.pem")
	f := &fixture{keyspace: role + "_timeline", keep: year, now: clock.System, settings: Settings{
		Hosts: []string{address}, Username: "cassandra", Password: "cassandra",
		CAFile: certificate, CertFile: certificate, KeyFile: filepath.Join(keys, "key.pem"),
	}}
	c, err := f.settings.parse()
	require.NoError(t, err)
	var superuser *gocql.Session
	teststores.Until(t, func() bool { // The server makes this role a moment after it opens its port.
		superuser, _, err = c.openAdmin(teststores.Log(t))
		return err == nil
	})
	defer superuser.Close()
	run := func(statement string) { require.NoError(t, superuser.Query(statement).ExecContext(t.Context())) }
	f.open(t)
	run("CREATE ROLE " + role + " WITH LOGIN = true AND PASSWORD = '" + password + "'")
	run("GRANT ALL ON KEYSPACE " + f.keyspace + " TO " + role)
	f.settings.Username, f.settings.Password = role, password
	store, entry := f.open(t), entryAt(time.Now())

	run("REVOKE ALL ON KEYSPACE " + f.keyspace + " FROM " + role)
	requireUnavailable(t, store, entry)
	run("GRANT ALL ON KEYSPACE " + f.keyspace + " TO " + role)
	requireRoundTrip(t, store, entry)
}
