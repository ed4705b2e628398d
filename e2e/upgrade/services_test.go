package upgrade

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/site"
	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
	"madang/internal/host"
	"madang/internal/teststores"
)

var subgraphs = site.Subgraphs(site.Settings{}, site.Environment{})

// deployment is a site of separate services, as the release's docker-compose.yml has them.
type deployment struct {
	*fleet.Fleet
	t      *testing.T
	broker *teststores.Broker
	// released is the subgraphs that the release had.
	released []host.Subgraph
}

func TestSeparateServicesUpgradeByTheChangelog(t *testing.T) {
	release, stores := lastReleased(t), teststores.New(t)
	d := &deployment{t: t, broker: teststores.StartBroker(t)}
	stores.NATS = d.broker.URL
	d.Fleet = fleet.NewFrom(t, release.checkout, stores)
	d.released = slices.DeleteFunc(slices.Clone(subgraphs), func(g host.Subgraph) bool { return d.Copies(g.Name) == nil })
	if stores.Lot != "" {
		takeVitessBack(t, stores, release)
	}
	d.Binary = release.binary
	d.Start()
	people := found(t, d.Front(0))

	// The release goes on serving, and whatever starts from here on is of this version.
	d.Binary = fleet.Binary()
	before := d.shape()
	if stores.Lot != "" {
		followVitessSteps(t, d.Run)
	}
	d.migrateIsRefused(d.released...)
	d.Copies("hot")[0].Stop()
	d.Copies("timeline")[0].Stop()
	d.serveIsRefused("hot")
	require.Equal(t, before, d.shape(), "a refusal changes no database and no stream")

	d.leaveEventsQueued(people)
	// Killed processes cost a wait and no refusal. The one that is left has no database to ping.
	for _, p := range d.All() {
		if p.Service != "read" {
			p.Kill()
		}
	}
	d.broker.Start()
	d.migrateIsRefused(host.Subgraph{Name: "read"})
	d.Copies("read")[0].Stop()

	output, ok := d.Run("migrate")
	require.True(t, ok, output)
	for _, subgraph := range subgraphs {
		assert.Equal(t, subgraph.Database != nil, strings.Contains(output, subgraph.Name+" is up to date\n"), subgraph.Name)
	}

	d.serveByTheReleasedLines(people)

	upgraded := fleet.New(t, stores, "article")
	upgraded.Start()
	people.moveTo(upgraded.Front(0))
	awaitReadiness(t, upgraded.Copies("gateway")[0], "8080", "ok\n")
	people.checkPast(t)
	people.checkHotList(t)
	people.checkNewLists(t)
	people.checkPurgeIsUndone(t)
	checkSound(t, upgraded.Run)
}

func (d *deployment) migrateIsRefused(running ...host.Subgraph) {
	var names []string
	for _, subgraph := range running {
		names = append(names, subgraph.Name)
	}
	slices.Sort(names)
	output, ok := d.Run("migrate")
	require.False(d.t, ok, output)
	require.Contains(d.t, output, "an older Madang is still running "+strings.Join(names, ", ")+"; nothing was changed")
}

// serveIsRefused starts a service whose own older process has stopped, while others have not.
func (d *deployment) serveIsRefused(service string) {
	p := d.Copies(service)[0]
	p.Launch()
	st.Eventually(d.t, func(t *assert.CollectT) { assert.False(t, p.Running()) })
	require.Contains(d.t, p.Log(), "an older Madang is still running account, article,")
}

// shape lists the tables and the migrations of each database, and the streams with their consumers.
func (d *deployment) shape() (shape []string) {
	for _, subgraph := range subgraphs {
		for _, db := range databasesOf(d.t, d.Stores, subgraph.Name) {
			for _, table := range firstColumn(d.t, db, "SHOW TABLES") {
				shape = append(shape, subgraph.Name+"."+table)
				if table == "goose_db_version" {
					shape = append(shape, subgraph.Name+" at "+firstColumn(d.t, db, "SELECT MAX(version_id) FROM goose_db_version")[0])
				}
			}
		}
	}
	for _, stream := range streamsOf(d.t, d.broker.Operator()) {
		shape = append(shape, fmt.Sprintf("%s with %d consumers", stream.Config.Name, stream.State.Consumers))
	}
	slices.Sort(shape)
	return shape
}

func streamsOf(t *testing.T, broker jetstream.JetStream) (streams []*jetstream.StreamInfo) {
	list := broker.ListStreams(t.Context())
	for stream := range list.Info() {
		streams = append(streams, stream)
	}
	require.NoError(t, list.Err())
	return streams
}

// waitingStreams names those that hold events, without their namespace.
func waitingStreams(t *testing.T, broker jetstream.JetStream, namespace string) (names []string) {
	for _, stream := range streamsOf(t, broker) {
		if stream.State.Msgs > 0 {
			names = append(names, strings.TrimPrefix(stream.Config.Name, namespace+"_"))
		}
	}
	return names
}

var secondStageTopics = []string{"article_changed", "likes_changed", "thread_changed"}

// leaveEventsQueued has events wait in streams for the stopped services, and then in outboxes for the broker.
func (d *deployment) leaveEventsQueued(people *community) {
	people.secondStage()
	operator := d.broker.Operator()
	st.Eventually(d.t, func(t *assert.CollectT) {
		assert.Subset(t, waitingStreams(d.t, operator, d.Stores.Namespace), secondStageTopics)
	})
	d.broker.Stop()
	people.thirdStage()
	requireWaitingOutboxes(d.t, d.Stores)
}

func requireWaitingOutboxes(t *testing.T, stores teststores.Stores) {
	for _, subgraph := range []string{"article", "comment", "like", "follow"} {
		require.NotZero(t, stores.Tables(t, subgraph).Rows("outbox"), "the outbox of %s", subgraph)
	}
}

// serveByTheReleasedLines runs this version with the release's serve lines and --peers, which forget each
// subgraph that was added since. It forgets hot as well, so that there always is one.
func (d *deployment) serveByTheReleasedLines(people *community) {
	d.Forget("hot")
	d.Start()
	var failing strings.Builder
	for _, subgraph := range subgraphs {
		if d.Copies(subgraph.Name) == nil {
			fmt.Fprintf(&failing, "failing: subgraph %s\n", subgraph.Name)
			for _, p := range d.All() {
				assert.Regexp(d.t, "ERROR.*--peers does not say where it is.* subgraph="+subgraph.Name, p.Log(), p.Service)
			}
		}
	}
	awaitReadiness(d.t, d.Copies("gateway")[0], "8080", failing.String())
	awaitReadiness(d.t, d.Copies("article")[0], "8081", failing.String())

	people.checkPast(d.t)
	people.checkNewLists(d.t)
	people.checkWritesFlow(d.t)
	answer := people.ann.Send(`{ hotArticles { nodes { score } } viewer { handle } }`, nil)
	assert.JSONEq(d.t, `{"hotArticles": null, "viewer": {"handle": "ann"}}`, answer.Get("data").Raw)
	assert.Equal(d.t, `["UNAVAILABLE"]`, answer.Get("errors.#.extensions.code").Raw)
	for _, p := range d.All() {
		p.Stop()
	}
}

func awaitReadiness(t *testing.T, p *fleet.Process, port, want string) {
	st.Eventually(t, func(t *assert.CollectT) {
		_, answer := p.Get(port, "/readyz")
		assert.Equal(t, want, answer)
	})
}
