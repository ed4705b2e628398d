package cassandra

import (
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func TestMigrationsAreNumberedWithoutGaps(t *testing.T) {
	files, err := fs.ReadDir(migrations, "migrations")
	require.NoError(t, err)
	for i, file := range files {
		require.Regexp(t, fmt.Sprintf(`^%05d_\w+\.cql$`, i+1), file.Name())
	}
}

func TestNewerKeyspaceIsRefused(t *testing.T) {
	f := newFixture(t)
	f.open(t)
	insert := "INSERT INTO " + f.keyspace + ".schema_versions (version) VALUES (99)"
	require.NoError(t, f.OpenCassandra(t).Query(insert).ExecContext(t.Context()))
	_, err := f.tryOpen(t)
	require.ErrorContains(t, err, "a newer Madang has migrated it to version 99")
}

func TestProcessesMayStartTogether(t *testing.T) {
	f := newFixture(t)
	stores := make([]*Store, 4)
	var starts errgroup.Group
	for i := range stores {
		starts.Go(func() (err error) {
			stores[i], err = f.tryOpen(t)
			return err
		})
	}
	require.NoError(t, starts.Wait())
	for _, store := range stores {
		requireRoundTrip(t, store, entryAt(time.Now()))
	}
}

func TestInterruptedMigrationIsFinishedAndKeepsRows(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.open(t).AddPosts(t.Context(), entryAt(time.Now())))
	session := f.OpenCassandra(t)
	require.NoError(t, session.Query("DELETE FROM "+f.keyspace+".schema_versions WHERE version = 1").ExecContext(t.Context()))
	require.NoError(t, session.Query("DROP TABLE "+f.keyspace+".home_buckets").ExecContext(t.Context()))

	store := f.open(t)
	posts, err := store.Posts(t.Context(), author, firstPage)
	require.NoError(t, err)
	require.Len(t, posts, 1)
	requireRoundTrip(t, store, entryAt(time.Now()))
}

func TestCommandMakesAMissingKeyspaceButMigratesNone(t *testing.T) {
	f := newFixture(t)
	f.settings.AsIs = true
	f.open(t)
	require.NoError(t, f.OpenCassandra(t).Query("DELETE FROM "+f.keyspace+".schema_versions WHERE version = 1").ExecContext(t.Context()))
	_, err := f.tryOpen(t)
	require.ErrorContains(t, err, "run madang migrate")
}
