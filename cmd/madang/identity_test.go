package main

import (
	"archive/zip"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/teststores"
)

const (
	bodies   = `{ board(slug: "general") { articles { nodes { body } } } }`
	ownLists = `{ viewer { articles { nodes { body } } } homeTimeline { nodes { body } } hotArticles { nodes { score } } }`
)

func (s *server) await(token, query, want string) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(t *assert.CollectT) { assert.JSONEq(t, want, s.ask(token, query).Raw) }, time.Minute, 100*time.Millisecond)
}

func (s *server) awaitBodies(want ...string) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		assert.Equal(t, strings.Join(want, ","), strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(s.ask("", bodies).Get("board.articles.nodes.#.body").Raw))
	}, 40*time.Second, 100*time.Millisecond) // Less than a copy stays fresh for.
}

// postAndLike makes an article that is in every kind of list.
func (s *server) postAndLike(token string) (lists string) {
	s.post(token, "kept")
	s.mutate(token, `likeArticle(articleId: %q) { __typename }`, s.newest())
	lists = `{"viewer":{"articles":{"nodes":[{"body":"kept"}]}},"homeTimeline":{"nodes":[{"body":"kept"}]},"hotArticles":{"nodes":[{"score":3}]}}`
	s.await(token, ownLists, lists)
	return lists
}

func (s *server) newest() (id string) {
	return s.ask("", `{ board(slug: "general") { articles(first: 1) { nodes { id } } } }`).Get("board.articles.nodes.0.id").Str
}

func (s *server) kill() {
	require.NoError(s.t, s.Process.Kill())
	require.Error(s.t, s.Wait())
}

func inFolder(t *testing.T) teststores.Stores {
	return teststores.Stores{Folder: t.TempDir(), Namespace: "madang"}
}

func copyFolder(t *testing.T, from string) (to string) {
	to = t.TempDir()
	require.NoError(t, os.CopyFS(to, os.DirFS(from)))
	return to
}

func execIn(t *testing.T, file, statement string) {
	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statement)
	require.NoError(t, err)
}

// releasedFolder is the first release's, which has no stamps.
func releasedFolder(t *testing.T) string {
	zipped, err := zip.OpenReader("testdata/data-1.zip")
	require.NoError(t, err)
	defer zipped.Close()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, zipped))
	return filepath.Join(folder, "madang-data")
}

func TestLostOrSwappedDatabaseIsRefusedUnlessItIsDerived(t *testing.T) {
	t.Parallel()
	stores, other := inFolder(t), inFolder(t)
	flags := storeFlags(stores)
	first := serve(t, t.TempDir(), flags...)
	token := first.signInAsAdmin()
	lists := first.postAndLike(token)
	first.stop()
	serve(t, t.TempDir(), storeFlags(other)...).stop()

	file, aside := filepath.Join(stores.Folder, "account.db"), filepath.Join(t.TempDir(), "account.db")
	require.NoError(t, os.Rename(file, aside))
	for _, args := range []string{"verify", "serve", "serve", "verify", "export -"} {
		mustRefuse(t, `account.db.* missing or empty`, "", flags, strings.Fields(args)...)
	}
	require.NoError(t, os.Rename(filepath.Join(other.Folder, "account.db"), file))
	mustRefuse(t, `account.db belong to different sites`, "", flags, "serve")
	mustRefuse(t, `account.db belong to different sites`, "", flags, "export", "-")
	require.NoError(t, os.Rename(aside, file))

	require.NoError(t, os.Remove(filepath.Join(stores.Folder, "hot.db")))
	require.NoError(t, os.Truncate(filepath.Join(stores.Folder, "timeline.db"), 0))
	serve(t, t.TempDir(), flags...).await(token, ownLists, lists)
}

func TestReleasedFolderIsNotMigratedByCommandsNorAdoptedWithoutADatabase(t *testing.T) {
	t.Parallel()
	folder := releasedFolder(t)
	flags := []string{"--data", folder}
	for _, args := range []string{"export -", "verify", "export -"} {
		mustRefuse(t, `account.db: it is at version \d+, .* use the binary that last served the site`, "", flags, strings.Fields(args)...)
	}
	require.NoError(t, os.Remove(filepath.Join(folder, "like.db")))
	mustRefuse(t, `like.db is missing or empty`, "", flags, "serve")
}

func TestStoreFlagThatWouldLeaveDataBehindIsRefused(t *testing.T) {
	t.Parallel()
	stores, servers := inFolder(t), teststores.New(t)
	stores.Namespace = servers.Namespace
	flags := storeFlags(stores)
	with := func(more ...string) []string { return slices.Concat(flags, more) }
	first := serve(t, t.TempDir(), flags...)
	first.post(first.signInAsAdmin(), "moved")
	first.stop()

	broker := teststores.StartBroker(t).URL
	mustRefuse(t, `--cassandra would start with none`, "", with("--cassandra", hangUpOnEveryone(t)), "serve")
	mustRefuse(t, `--nats would strand them`, "", with("--nats", broker), "serve")
	require.NoError(t, os.RemoveAll(filepath.Join(stores.Folder, "events")))
	serve(t, t.TempDir(), with("--nats", broker)...).stop()
	mustRefuse(t, `keeps its events on a NATS server`, "", flags, "serve")
	mustRefuse(t, `but the NATS namespace \w+ remembers`, "", with("--nats", broker, "--data", t.TempDir()), "serve")

	if servers.MySQL == "" {
		return
	}
	moved := with("--mysql", servers.MySQL, "--nats", teststores.StartBroker(t).URL)
	mustRefuse(t, `is empty, and there is a site in`, "", moved, "serve")
	mustRun(t, mustRun(t, "", with("--nats", broker), "export", "-"), moved, "import", "-")
	serve(t, t.TempDir(), moved...).awaitBodies("moved")
}

func TestCopyOfARunningFolderIsCheckedAndRepaired(t *testing.T) {
	t.Parallel()
	stores := inFolder(t)
	original := serve(t, t.TempDir(), storeFlags(stores)...)
	token := original.signInAsAdmin()
	lists := original.postAndLike(token)
	original.kill() // The files stand still, but say that the site is running.

	stale, damaged := stores, stores
	stale.Folder, damaged.Folder = copyFolder(t, stores.Folder), copyFolder(t, stores.Folder)
	execIn(t, filepath.Join(stale.Folder, "timeline.db"), "DELETE FROM posts")
	serve(t, t.TempDir(), storeFlags(stale)...).await(token, ownLists, lists)

	// An index that lacks its table's rows is what pages of different moments make.
	execIn(t, filepath.Join(damaged.Folder, "like.db"), `CREATE TABLE spare (a, b); CREATE INDEX spare_index ON spare (a, b);
		PRAGMA writable_schema = ON;
		UPDATE sqlite_schema SET rootpage = (SELECT rootpage FROM sqlite_schema WHERE name = 'spare_index') WHERE name = 'like_article_id_user_id'`)
	for _, args := range []string{"serve", "serve", "export -"} {
		mustRefuse(t, `like.db was copied while its site was running, and is damaged`, "", storeFlags(damaged), strings.Fields(args)...)
	}
}

func TestOtherUsersCannotReadTheDataInAnOpenFolder(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{t.TempDir(), releasedFolder(t)} {
		require.NoError(t, os.Chmod(folder, 0o755))
		running := serve(t, t.TempDir(), "--data", folder)
		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Greater(t, len(entries), 8)
		for _, entry := range entries {
			info, err := entry.Info()
			require.NoError(t, err)
			assert.True(t, info.Size() == 0 || info.Mode().Perm()&0o077 == 0, "%s is %s", entry.Name(), info.Mode())
		}
		running.stop()
	}
}

func TestCommandsUseTheSettingsThatTheSiteServesWith(t *testing.T) {
	t.Parallel()
	stores := inFolder(t)
	flags := slices.Clip(storeFlags(stores))
	running := serve(t, t.TempDir(), append(flags, "--fanout-threshold=20000", "--time-zone=Asia/Seoul")...)
	token := running.signInAsAdmin()
	admin := running.ask(token, `{ viewer { id } }`).Get("viewer.id").Str
	fan := running.ask("", `mutation { signUp(input: {handle: "fan", password: "long enough"}) { token } }`).Get("signUp.token").Str
	running.mutate(fan, `followUser(userId: %q) { __typename }`, admin)
	running.await(token, `{ viewer { followerCount } }`, `{"viewer":{"followerCount":1}}`)
	running.stop()

	assert.Equal(t, "Repaired 0 differences.\n", mustRun(t, "", append(flags, "--fanout-threshold=1"), "rebuild"))
	assert.NotContains(t, mustRun(t, "", flags, "export", "-"), "mergedAuthor")

	// The database that remembers the threshold is lost, and made anew.
	require.NoError(t, os.Remove(filepath.Join(stores.Folder, "timeline.db")))
	mustRun(t, "", flags, "migrate")
	mustRun(t, "", append(flags, "--fanout-threshold=1"), "rebuild")
	assert.NotContains(t, mustRun(t, "", flags, "export", "-"), "mergedAuthor")
}

func TestOneRestoredDatabaseIsFollowedByWhatIsDerivedFromIt(t *testing.T) {
	t.Parallel()
	stores := inFolder(t)
	running := serve(t, t.TempDir(), storeFlags(stores)...)
	token := running.signInAsAdmin()
	lists := running.postAndLike(token)
	running.stop()
	backup := copyFolder(t, stores.Folder)

	running = serve(t, t.TempDir(), storeFlags(stores)...)
	fan := running.ask("", `mutation { signUp(input: {handle: "fan", password: "long enough"}) { token } }`).Get("signUp.token").Str
	running.mutate(fan, `likeArticle(articleId: %q) { __typename }`, running.newest())
	running.await("", `{ hotArticles { nodes { score } } }`, `{"hotArticles":{"nodes":[{"score":6}]}}`)
	running.stop()

	require.NoError(t, os.Rename(filepath.Join(backup, "like.db"), filepath.Join(stores.Folder, "like.db")))
	serve(t, t.TempDir(), storeFlags(stores)...).await(token, ownLists, lists)
}
