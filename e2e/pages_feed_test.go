package e2e

import (
	"encoding/xml"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mmcdole/gofeed/atom"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/batch"
)

// strictTitleOf is the first entry's, by a parser that forgives nothing.
func strictTitleOf(t *testing.T, feed string) string {
	var parsed struct {
		Title string `xml:"entry>title"`
	}
	require.NoError(t, xml.Unmarshal([]byte(feed), &parsed))
	return parsed.Title
}

func TestFeedsAreAtomAndChangeOnlyWithTheirArticles(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--public-url", publicURL)
	admin, writer := site.Admin(), site.SignUp("writer")
	other := admin.Post(admin.NewBoard("other"), "Elsewhere")
	own := postWith(writer, st.Vars{"boardId": site.General(), "title": "첫눈", "body": "Ask @admin about **snow**."})
	site.Settle()

	for path, want := range map[string][]string{"/feed.xml": {own, other}, "/b/general/feed.xml": {own}, "/u/writer/feed.xml": {own}} {
		reply := get(site, path)
		assert.Equal(t, "application/atom+xml; charset=utf-8", reply.Header.Get("Content-Type"))
		feed, err := new(atom.Parser).Parse(strings.NewReader(reply.Text))
		require.NoError(t, err)
		assert.Equal(t, publicURL+path, feed.ID)
		require.Equal(t, batch.Map(want, func(id string) string { return publicURL + "/a/" + id }), batch.Map(feed.Entries, func(e *atom.Entry) string { return e.Links[0].Href }))
		entry := feed.Entries[0]
		assert.Equal(t, [2]string{"첫눈", "writer"}, [2]string{entry.Title, entry.Authors[0].Name})
		assert.Contains(t, entry.Content.Value, "<strong>snow</strong>")
		assert.Contains(t, entry.Content.Value, `href="`+publicURL+`/u/admin"`)
		require.NotNil(t, entry.UpdatedParsed)
		assert.Equal(t, entry.UpdatedParsed, feed.UpdatedParsed)
	}

	unchanged := "If-None-Match: " + get(site, "/feed.xml").Header.Get("ETag")
	admin.Ask(st.Like, st.Vars{"id": own})
	site.Clock.Advance(time.Minute)
	assert.Equal(t, http.StatusNotModified, get(site, "/feed.xml", unchanged).Status)
	admin.Ask(st.DeleteArticle, st.Vars{"id": other})
	site.Clock.Advance(time.Minute)
	assert.Equal(t, http.StatusOK, get(site, "/feed.xml", unchanged).Status)
}

func TestSitemapListsEachArticleOnceAndAFullFileNeverChanges(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--public-url", publicURL)
	admin := site.Admin()
	articles := site.SeedArticles(site.General(), admin, 2150)
	differences(t, site, true)
	site.Settle()
	locationsAt := func(address string) []string {
		reply := get(site, strings.TrimPrefix(address, publicURL))
		require.Equal(t, http.StatusOK, reply.Status, address)
		var parsed struct {
			Files []string `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 sitemap>loc"`
			Pages []string `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 url>loc"`
		}
		require.NoError(t, xml.Unmarshal([]byte(reply.Text), &parsed))
		return append(parsed.Files, parsed.Pages...)
	}

	_, index, _ := strings.Cut(get(site, "/robots.txt").Text, "Sitemap: ")
	files := locationsAt(strings.TrimSpace(index))
	require.Len(t, files, 4)
	assert.Equal(t, []string{publicURL + "/", publicURL + "/b/general"}, locationsAt(files[0]))
	listed := [][]string{locationsAt(files[3]), locationsAt(files[2]), locationsAt(files[1])}
	assert.Equal(t, batch.Map(articles, func(id string) string { return publicURL + "/a/" + id }), slices.Concat(listed...))

	admin.Post(site.General(), "One more")
	site.Clock.Advance(time.Minute)
	assert.Equal(t, listed[2], locationsAt(files[1]))
	assert.Len(t, locationsAt(files[3]), 151)
}
