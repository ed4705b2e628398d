package main

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

func get(t require.TestingT, url string) string {
	response, err := http.Get(url) //nolint:noctx // The command's own deadline ends it.
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestEveryMetricOfTheDashboardAndTheAlertsExistsOnThePrivatePort(t *testing.T) {
	t.Parallel()
	site := serve(t, t.TempDir(), "--metrics-listen=127.0.0.1:0")
	site.post(site.signInAsAdmin(), "hello")
	site.ask("", `query chosenByTheClient { chosenByTheClient: site { name } }`)
	private := regexp.MustCompile(`(http://\S+)/metrics`).FindStringSubmatch(site.printed)[1]

	var named []string
	for _, file := range []string{"dashboard.json", "alerts.yml"} {
		text, err := os.ReadFile("../../deploy/monitoring/" + file)
		require.NoError(t, err)
		named = append(named, regexp.MustCompile(`\b(madang|go|process)_\w+`).FindAllString(string(text), -1)...)
	}
	require.Greater(t, len(named), 20)
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		scrape := get(t, private+"/metrics")
		for _, metric := range named {
			assert.True(t, regexp.MustCompile(`(?m)^`+metric+`[ {]`).MatchString(scrape), metric)
		}
		assert.NotContains(t, scrape, "chosenByTheClient")
	}, time.Minute, 100*time.Millisecond)

	assert.Contains(t, get(t, private+"/debug/pprof/goroutine?debug=1"), "goroutine profile")
	public := strings.TrimSuffix(site.url, "/graphql")
	assert.NotContains(t, get(t, public+"/metrics"), "madang_")
	assert.NotContains(t, get(t, public+"/debug/pprof/goroutine?debug=1"), "goroutine profile")
}

func TestTraceFollowsAPostFromTheGatewayToAConsumer(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	spans := map[string]*trace.Span{}
	otlp := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var export collector.ExportTraceServiceRequest
		assert.NoError(t, proto.Unmarshal(body, &export))
		assert.Equal(t, "/v1/traces", r.URL.Path)
		mu.Lock()
		defer mu.Unlock()
		for _, process := range export.GetResourceSpans() {
			for _, span := range process.GetScopeSpans()[0].GetSpans() {
				spans[hex.EncodeToString(span.GetSpanId())] = span
			}
		}
	}))
	defer otlp.Close()
	site := serve(t, t.TempDir(), "--traces", otlp.URL)
	site.post(site.signInAsAdmin(), "hello")

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		mu.Lock()
		defer mu.Unlock()
		var lineages []string
		for _, span := range spans {
			var names []string
			for ; span != nil; span = spans[hex.EncodeToString(span.GetParentSpanId())] {
				names = slices.Insert(names, 0, span.GetName())
			}
			lineages = append(lineages, strings.Join(names, " > "))
		}
		assert.Contains(t, lineages, "mutation > article graphql > outbox article_changed > timeline consumes article_changed")
	}, time.Minute, 100*time.Millisecond)
	site.stop()
}
