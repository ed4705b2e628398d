package split

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/site"
	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

func TestMain(m *testing.M) { os.Exit(fleet.Main(m)) }

var subgraphs = site.Subgraphs(site.Settings{}, site.Environment{})

func TestComposeFileRunsEachServiceAndPublishesOnlyTheGateway(t *testing.T) {
	services := fleet.Compose(t)
	assert.Equal(t, []string{"serve", "gateway"}, services["gateway"].Command)
	for _, subgraph := range subgraphs {
		assert.Equal(t, []string{"serve", subgraph.Name}, services[subgraph.Name].Command)
	}
	for name, service := range services {
		if len(service.Profiles) > 0 {
			continue // It runs only when asked for, and is no part of a site.
		}
		assert.Equal(t, name == "gateway", len(service.Ports) > 0, "the ports of %s", name)
		assert.NotEmpty(t, service.Healthcheck.Test, name)
		if service.Build == "" {
			// The releases of SeaweedFS have two numbers.
			assert.Regexp(t, `:\d+\.\d+\.\d+|seaweedfs:\d+\.\d+`, service.Image, "%s is pinned", name)
		}
	}
}

func TestServicesStartInAnyOrderAndMakeOneSite(t *testing.T) {
	f := fleet.New(t, teststores.New(t), "gateway", "read", "article", "account")
	for _, first := range []*fleet.Process{f.Copies("gateway")[0], f.Copies("timeline")[0]} {
		first.Launch()
		first.AwaitHealth()
	}
	front := f.Front(0)
	require.Equal(t, "UNAVAILABLE", front.Guest().Refusal(`{ site { name } }`, nil))

	f.Start()
	st.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, `["general"]`, front.Guest().Send(`{ site { name } boards { nodes { slug } } }`, nil).Get("data.boards.nodes.#.slug").Raw)
	})
	author, reader := front.Admin(), f.Front(1).SignUp("reader")
	reader.Ask(st.Follow, st.Vars{"id": author.ID})
	article := author.Post(front.General(), "hello")
	id := st.Vars{"id": article}
	counts := author.Subscribe(`subscription($id: ID!) { counts: articleCounts(articleIds: [$id]) { likeCount commentCount viewCount } }`, id)
	reader.Ask(st.Like, id)
	reader.Ask(st.View, id)
	reader.Comment(article, "", "hi")

	counts.Until("data.counts", `{"likeCount":1,"commentCount":1,"viewCount":1}`)
	st.Eventually(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `{"homeTimeline":{"nodes":[{"body":"hello","viewerHasLiked":true,"author":{"followerCount":1}}]},"hotArticles":{"nodes":[{"score":6}]}}`,
			reader.Send(`{ homeTimeline { nodes { body viewerHasLiked author { followerCount } } } hotArticles { nodes { score } } }`, nil).Get("data").Raw)
	})
	image := front.Upload(author)
	author.Comment(article, "", "![]("+image+")")
	st.Eventually(t, func(t *assert.CollectT) {
		served := f.Front(1).Download(reader, image)
		assert.Contains(t, served.Header.Get("Cache-Control"), "public")
		assert.Contains(t, served.Text, "PNG")
	})
	for _, p := range f.All() {
		p.Stop()
	}
}

func TestProcessesThatMigrateAtOnceDoNoHarm(t *testing.T) {
	f := fleet.New(t, teststores.New(t))
	output, ok := f.Run("migrate", "like")
	require.True(t, ok, output)
	assert.Equal(t, "like is up to date\n", output)

	st.Together(3, func(int) {
		output, ok := f.Run("migrate")
		assert.True(t, ok, output)
		assert.Contains(t, output, "timeline is up to date")
	})
	for _, subgraph := range subgraphs {
		if subgraph.Database != nil {
			var instances int
			require.NoError(t, f.Stores.Database(t, subgraph.Name).QueryRowContext(t.Context(), "SELECT COUNT(*) FROM instances").Scan(&instances))
			assert.Zero(t, instances, "migrating starts nothing")
		}
	}
}
