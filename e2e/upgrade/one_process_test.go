package upgrade

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
	"madang/internal/admin/verify"
	"madang/internal/embedded"
	"madang/internal/ids"
	"madang/internal/teststores"
)

// wholeSite runs commands on one site's stores, with one binary or another.
type wholeSite struct {
	t      *testing.T
	binary string
	stores teststores.Stores
}

// onEmbeddedStores ignores the real servers.
func onEmbeddedStores(t *testing.T, binary string) *wholeSite {
	return &wholeSite{t, binary, teststores.Stores{Namespace: "madang", Folder: t.TempDir()}}
}

func (s *wholeSite) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), s.binary, args...)
	cmd.Env = []string{
		"MADANG_DATA=" + s.stores.Folder, "MADANG_NAMESPACE=" + s.stores.Namespace,
		"MADANG_MYSQL=" + s.stores.MySQL, "MADANG_REDIS=" + s.stores.Redis, "MADANG_NATS=" + s.stores.NATS,
		"MADANG_ADMIN_PASSWORD=" + st.Password, "MADANG_RATE_LIMITS=false", "MADANG_GUEST_CACHE=false",
	}
	return cmd
}

func (s *wholeSite) run(args ...string) (output string, succeeded bool) {
	printed, err := s.command(args...).CombinedOutput()
	return string(printed), err == nil
}

func (s *wholeSite) mustRun(args ...string) string {
	output, ok := s.run(args...)
	require.True(s.t, ok, output)
	return output
}

// process is a `madang serve`.
type process struct {
	*st.Front
	t       *testing.T
	logFile string
	kill    func()
}

// launch does not wait for the process to answer.
func (s *wholeSite) launch(args ...string) *process {
	address := fleet.FreeAddress(s.t)
	p := &process{Front: st.Visit(s.t, "http://"+address), t: s.t, logFile: filepath.Join(s.t.TempDir(), "log")}
	log, err := os.Create(p.logFile)
	require.NoError(s.t, err)
	defer log.Close()
	cmd := s.command(append([]string{"serve", "--listen", address}, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	require.NoError(s.t, cmd.Start())
	p.kill = func() {
		_ = cmd.Process.Kill() // It may have ended.
		_ = cmd.Wait()
	}
	s.t.Cleanup(func() {
		p.kill()
		if s.t.Failed() {
			s.t.Log(p.log())
		}
	})
	return p
}

func (s *wholeSite) serve(args ...string) *process {
	p := s.launch(args...)
	p.awaitLog("Madang is running")
	return p
}

func (p *process) log() string {
	log, _ := os.ReadFile(p.logFile) // What is missing fails the caller's check.
	return string(log)
}

func (p *process) awaitLog(pattern string) {
	st.Eventually(p.t, func(t *assert.CollectT) { assert.Regexp(t, pattern, p.log()) })
}

func TestDataFolderWithQueuedEventsNeedsNoStep(t *testing.T) {
	site := onEmbeddedStores(t, lastReleased(t).binary)

	// Events stay in the embedded broker while their consumers have no cache.
	redis := teststores.StartProxy(t, strings.TrimPrefix(teststores.StartRedis(t), "redis://"))
	old := site.serve("--redis", "redis://"+redis.Addr)
	people := found(t, old.Front)
	redis.Cut()
	people.secondStage()
	for _, subgraph := range []string{"article", "comment", "like"} {
		outbox := site.stores.Tables(t, subgraph)
		teststores.Until(t, func() bool { return outbox.Rows("outbox") == 0 })
	}
	old.kill()
	require.Subset(t, waitingInFolder(t, site.stores), secondStageTopics)

	// They stay in the outboxes while the broker is down, which the embedded one cannot be.
	broker := teststores.StartBroker(t)
	old = site.serve("--nats", broker.URL)
	broker.Stop()
	people.moveTo(old.Front)
	people.thirdStage()
	requireWaitingOutboxes(t, site.stores)

	site.binary = fleet.Binary()
	output, _ := site.run("migrate")
	require.Contains(t, output, "is in use by another process")
	old.kill()

	people.moveTo(site.serve().Front)
	people.checkPast(t)
	people.checkHotList(t)
	people.checkNewLists(t)
	people.checkPurgeIsUndone(t)
	checkSound(t, site.run)
}

func waitingInFolder(t *testing.T, stores teststores.Stores) []string {
	server, err := embedded.StartNATS(filepath.Join(stores.Folder, "events"), teststores.Log(t))
	require.NoError(t, err)
	defer server.Close()
	conn, err := nats.Connect("", server.Option())
	require.NoError(t, err)
	defer conn.Close()
	broker, err := jetstream.New(conn)
	require.NoError(t, err)
	return waitingStreams(t, broker, stores.Namespace)
}

func TestCopiesThatStartTogetherAfterAKillNeedNoStep(t *testing.T) {
	site := &wholeSite{t, lastReleased(t).binary, teststores.New(t)}
	if site.stores.MySQL == "" || site.stores.Redis == "" || site.stores.NATS == "" || site.stores.Lot != "" {
		t.Skip("it needs the real servers, and Vitess has a step of its own")
	}
	old := site.serve()
	people := found(t, old.Front)
	people.secondStage()
	people.thirdStage()
	old.kill()

	site.binary = fleet.Binary()
	copies := []*process{site.launch(), site.launch(), site.launch()}
	for _, p := range copies {
		p.awaitLog("Madang is running")
		people.moveTo(p.Front)
		people.checkPast(t)
		people.checkNewLists(t)
	}
}

func TestBackfillRunsWhileTheSiteServesAndOutlivesAKill(t *testing.T) {
	const articles, beforeTheKill = 4 * verify.PageSize, 2 * verify.PageSize
	site := onEmbeddedStores(t, lastReleased(t).binary)
	site.mustRun("import", archiveOf(t, articles))

	// The table refuses rows from halfway on, so the kill needs no luck to come in mid-backfill.
	site.binary = fleet.Binary()
	site.mustRun("migrate")
	tables := site.stores.Tables(t, "article")
	tables.Exec(fmt.Sprintf("CREATE TRIGGER halfway BEFORE INSERT ON listings WHEN (SELECT COUNT(*) FROM listings) >= %d "+
		"BEGIN SELECT RAISE(ABORT, 'halfway'); END", beforeTheKill))
	first := site.serve()
	first.awaitLog("will be retried.*halfway")
	assert.Regexp(t, fmt.Sprintf("article\tbackfill\t.*\t%d done", beforeTheKill), site.mustRun("rebuild", "--status"))
	assert.EqualValues(t, articles, first.Guest().Ask(`{ board(slug: "old") { articleCount } }`, nil).Get("board.articleCount").Int())
	first.SignUp("newcomer")
	first.kill()

	tables.Exec("DROP TRIGGER halfway")
	second := site.serve()
	// A walk that began again would find no difference in the first half.
	second.awaitLog(fmt.Sprintf("a backfill has finished.* subgraph=article .*compared=%[1]d differences=%[1]d", articles))
	for _, order := range []string{"NEWEST", "ACTIVE"} {
		next := articles
		query := `query($after: String) { latestArticles(first: 100, after: $after, order: ` + order + `) { nodes { title } pageInfo { hasNextPage endCursor } } }`
		for _, page := range second.Guest().Pages(query, st.Vars{}, "latestArticles") {
			for _, article := range page {
				require.Equal(t, fmt.Sprint(next), article.Get("title").Str, order)
				next--
			}
		}
		assert.Zero(t, next, order)
	}
	checkSound(t, site.run)
}

// archiveOf writes an archive of the first format, whose articles have their number for a title.
func archiveOf(t *testing.T, articles int) (file string) {
	idOf := func(n int) ids.ID { return ids.FirstAt(time.Date(2024, time.March, 1, n, 0, 0, 0, time.UTC)) + 1<<12 }
	admin, board := idOf(-1), idOf(0)
	var archive strings.Builder
	fmt.Fprintf(&archive, `{"format":"madang-archive","version":1,"exportedAt":"2025-01-01T00:00:00Z","lastId":"%s"}`+"\n", idOf(articles))
	fmt.Fprintf(&archive, `{"type":"user","data":{"id":"%s","version":1,"handle":"admin","passwordHash":"%s","role":"ADMIN"}}`+"\n", admin, anyPasswordHash)
	fmt.Fprintf(&archive, `{"type":"board","data":{"id":"%s","version":1,"slug":"old","name":"Old","maxCommentDepth":10}}`+"\n", board)
	for n := 1; n <= articles; n++ {
		fmt.Fprintf(&archive, `{"type":"article","data":{"id":"%s","board":"%s","author":"%s","version":1,"title":"%d","excerpt":"text","body":"text"}}`+"\n",
			idOf(n), board, admin, n)
	}
	fmt.Fprintf(&archive, `{"type":"end","data":{"article":%d,"board":1,"user":1}}`+"\n", articles)
	file = filepath.Join(t.TempDir(), "site.jsonl")
	require.NoError(t, os.WriteFile(file, []byte(archive.String()), 0o600))
	return file
}

const anyPasswordHash = "$argon2id$v=19$m=19456,t=2,p=1$AAAAAAAAAAAAAAAAAAAAAA$AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
