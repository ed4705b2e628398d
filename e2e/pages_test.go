package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
)

const publicURL = "https://forum.example"

func get(site *st.Site, path string, headers ...string) st.Reply {
	return site.Request(http.MethodGet, path, "", headers...)
}

type servedPage struct{ *goquery.Document }

func pageAt(t *testing.T, site *st.Site, path string, status int) servedPage {
	t.Helper()
	reply := get(site, path)
	require.Equal(t, status, reply.Status, path)
	assert.Contains(t, reply.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self'; style-src 'self';", path)
	page, err := goquery.NewDocumentFromReader(strings.NewReader(reply.Text))
	require.NoError(t, err)
	assert.Equal(t, 1, page.Find("#root").Length(), "%s has the app in it", path)
	return servedPage{page}
}

func (p servedPage) texts(selector string) []string {
	return p.Find(selector).Map(func(_ int, found *goquery.Selection) string { return strings.TrimSpace(found.Text()) })
}

func (p servedPage) attribute(selector, name string) string { return p.Find(selector).AttrOr(name, "") }

// head is the title, the description and the canonical address.
func (p servedPage) head() [3]string {
	return [3]string{p.Find("title").Text(), p.attribute("meta[name=description]", "content"), p.attribute("link[rel=canonical]", "href")}
}

func postWith(by *st.Client, input st.Vars) string {
	return by.Ask(st.CreateArticle, st.Vars{"input": input}).Get("createArticle.article.id").Str
}

func TestEachPageIsWholeInItsFirstResponse(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--public-url", publicURL+"/")
	admin, writer := site.Admin(), site.SignUp("봄날")
	admin.Ask(reviewMutation, st.Vars{"input": st.Vars{"name": "마당", "description": "Our yard", "language": "ko", "rules": "Be **kind**."}})
	writer.Ask(`mutation { updateProfile(input: {bio: "I grow things."}) { __typename } }`, nil)
	for number := range 30 {
		writer.Post(site.General(), fmt.Sprint("Number ", number))
	}
	id := postWith(writer, st.Vars{
		"boardId": site.General(), "title": "Tomatoes", "body": "Ripe, at [last](https://seeds.example).",
		"attachments": []st.Vars{{"url": "https://images.example/red.jpg"}},
	})
	var comments []string
	for number := range 51 {
		comments = append(comments, admin.Comment(id, "", fmt.Sprint("Remark ", number)))
	}
	site.Settle()
	profile := "/u/" + url.PathEscape("봄날")

	for path, want := range map[string][3]string{
		"/?from=mail":       {"마당", "Our yard", "/"},
		"/latest":           {"최신 · 마당", "Our yard", "/latest"},
		"/b/general?page=1": {"General · 마당", "Our yard", "/b/general"},
		"/b/general?page=2": {"General (2) · 마당", "Our yard", "/b/general?page=2"},
		"/a/" + id:          {"Tomatoes · 마당", "Ripe, at last.", "/a/" + id},
		profile:             {"봄날 · 마당", "I grow things.", profile},
		"/u/ADMIN/comments": {"admin · 댓글 · 마당", "@admin", "/u/admin/comments"},
		"/rules":            {"이용 규칙 · 마당", "Be kind.", "/rules"},
	} {
		page := pageAt(t, site, path, http.StatusOK)
		want[2] = publicURL + want[2]
		assert.Equal(t, want, page.head(), path)
		assert.Equal(t, want[2], page.attribute(`meta[property="og:url"]`, "content"), path)
		assert.Equal(t, "ko", page.attribute("html", "lang"), path)
	}

	assert.Equal(t, []string{"Tomatoes"}, pageAt(t, site, "/", http.StatusOK).texts(".headline"))
	board := pageAt(t, site, "/b/general", http.StatusOK)
	assert.Len(t, board.texts(".headline"), 30)
	assert.Equal(t, publicURL+"/b/general/feed.xml", board.attribute(`link[type="application/atom+xml"]`, "href"))
	assert.Equal(t, []string{"Number 0"}, pageAt(t, site, board.attribute("a[rel=next]", "href"), http.StatusOK).texts(".headline"))
	assert.Len(t, pageAt(t, site, "/b/general?order=active&page=2", http.StatusOK).texts(".headline"), 30)
	assert.Len(t, pageAt(t, site, profile, http.StatusOK).texts(".card"), 30)

	article := pageAt(t, site, "/a/"+id, http.StatusOK)
	assert.Len(t, article.texts(".thread > li"), 50)
	assert.Subset(t, strings.Fields(article.attribute(".markdown a", "rel")), []string{"ugc", "nofollow"})
	assert.Equal(t, "https://images.example/red.jpg", article.attribute(`meta[property="og:image"]`, "content"))
	assert.JSONEq(t, `["DiscussionForumPosting", "Tomatoes", "Ripe, at last.", "봄날", 51]`,
		gjson.Get(article.Find(`script[type="application/ld+json"]`).Text(), `[\@type,headline,text,author.name,commentCount]`).Raw)

	// The client follows the redirect.
	last := pageAt(t, site, "/c/"+comments[50], http.StatusOK)
	assert.Equal(t, publicURL+"/a/"+id+"?page=2", last.head()[2])
	assert.Equal(t, []string{"Remark 50"}, last.texts("#"+comments[50]+" .markdown"))
}

func TestWhatAGuestCannotSeeIsNotFoundWhoeverAsks(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	closed := admin.Ask(st.CreateBoard, st.Vars{"input": st.Vars{"slug": "closed", "name": "zqname", "readers": "MEMBERS"}}).Get("createBoard.board.id").Str
	restricted, hidden, open := admin.Post(closed, "zqtext"), admin.Post(site.General(), "zqtext"), admin.Post(site.General(), "open")
	remarks := []string{admin.Comment(restricted, "", "zqtext"), admin.Comment(open, "", "zqtext")}
	admin.Ask(hideMutation, st.Vars{"ids": []string{hidden, remarks[1]}})
	site.Settle()

	missing := []string{
		"/b/closed", "/a/" + restricted, "/a/" + hidden, "/c/" + remarks[0], "/a/nothing", "/a/%00", "/b/%ff", "/c/x", "/u/nobody", "/u/%00", "/u/nobody/followers",
		"/b/general?page=2", "/a/" + open + "?page=2", "/a/" + open + "/more",
	}
	for _, path := range missing {
		pageAt(t, site, path, http.StatusNotFound)
	}
	for _, path := range []string{
		"/b/closed/feed.xml", "/u/nobody/feed.xml", "/sitemap.xml?board=closed&part=1", "/sitemap.xml?board=general&part=2", "/sitemap.xml?part=1",
	} {
		assert.Equal(t, http.StatusNotFound, get(site, path).Status, path)
	}
	all := []string{"/", "/latest", "/b/general", "/a/" + open, "/u/admin", "/u/admin/comments", "/feed.xml", "/u/admin/feed.xml", "/sitemap.xml", "/sitemap.xml?part=boards"}
	for _, path := range append(all, missing...) {
		for _, credentials := range []string{"Authorization: Bearer " + admin.Token, "Cookie: madang_session=" + admin.Token} {
			assert.NotRegexp(t, "zq|closed", get(site, path, credentials).Text, path)
		}
	}
	member := get(site, "/a/"+restricted, "Cookie: madang_session="+admin.Token)
	assert.Equal(t, http.StatusOK, member.Status)
	assert.Contains(t, member.Text, `<div id="root">`)
}

func TestOutageIsNeverAMissingPage(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	article := admin.Post(site.General(), "Tomatoes")
	comment := admin.Comment(article, "", "Ripe")
	site.Settle()
	for subgraph, paths := range map[string][]string{
		"read":    {"/", "/b/general", "/a/" + article, "/feed.xml", "/b/general/feed.xml", "/sitemap.xml", "/sitemap.xml?board=general&part=1"},
		"account": {"/", "/u/admin", "/rules", "/u/admin/feed.xml", "/manifest.webmanifest"},
		"comment": {"/a/" + article, "/c/" + comment},
	} {
		// An answer that names the outage opens no breaker, which would outlast it.
		restore := site.Answer(subgraph+"/graphql", `{"errors": [{"message": "down", "extensions": {"code": "UNAVAILABLE", "reason": "OUTAGE"}}]}`)
		for _, path := range paths {
			reply := get(site, path)
			assert.Equal(t, http.StatusServiceUnavailable, reply.Status, "%s without %s", path, subgraph)
			assert.NotEmpty(t, reply.Header.Get("Retry-After"))
			assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"))
			assert.NotRegexp(t, "Deleted account|No comments yet|Nothing has been posted", reply.Text, "%s without %s", path, subgraph)
		}
		restore()
	}
}

const hostile = `</title></script><script>alert(1)</script>"'><img src=x onerror=a> ]]> &amp; <!--`

func TestUsersTextStaysTextInPagesAndFeeds(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	admin.Ask(reviewMutation, st.Vars{"input": st.Vars{"name": hostile, "description": hostile}})
	admin.Ask(`mutation($name: String, $bio: String) { updateProfile(input: {displayName: $name, bio: $bio}) { __typename } }`, st.Vars{"name": hostile[:50], "bio": hostile})
	id := postWith(admin, st.Vars{
		"boardId": site.General(), "title": hostile, "body": hostile, "attachments": []st.Vars{{"url": "https://images.example/a.jpg?a=1&b=2", "alt": hostile}},
	})
	admin.Comment(id, "", hostile)
	// The API takes none of these, but a row may have them.
	site.Exec("article", "UPDATE articles SET title = ?", hostile+"\x0b\x1b\u2028\uffff")
	site.Settle()
	site.WipeRedis()

	for _, path := range []string{"/", "/b/general", "/a/" + id, "/u/admin", "/u/admin/comments"} {
		page := pageAt(t, site, path, http.StatusOK)
		assert.Contains(t, page.head()[0], hostile, path)
		assert.Contains(t, page.attribute(`meta[property="og:site_name"]`, "content"), hostile, path)
		assert.Empty(t, page.texts(`script:not([src]):not([type="application/ld+json"]), [onerror], [style]`), path)
	}
	var posting struct{ Headline, Text string }
	require.NoError(t, json.Unmarshal([]byte(pageAt(t, site, "/a/"+id, http.StatusOK).Find(`script[type="application/ld+json"]`).Text()), &posting))
	assert.Equal(t, hostile+"\x0b\x1b\u2028\uffff", posting.Headline)
	assert.Equal(t, hostile+"\ufffd\ufffd\u2028\ufffd", strictTitleOf(t, get(site, "/feed.xml").Text))
	assert.Equal(t, hostile, get(site, "/manifest.webmanifest").Body.Get("name").Str)
}

func TestGuestsShareAPageForASecond(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--guest-cache=true")
	admin := site.Admin()
	path := "/a/" + admin.Post(site.General(), "Tomatoes")
	site.Settle()
	first := get(site, path)

	assert.Empty(t, site.Measure(func() { assert.Equal(t, first.Text, get(site, path+"?fbclid=1", "Accept-Language: ko").Text) }).Requests)
	assert.Contains(t, get(site, path, "X-Forwarded-Proto: https").Text, `rel="canonical" href="https://`)
	assert.Contains(t, get(site, path).Text, `rel="canonical" href="`+site.URL+path)
	admin.Ask(st.DeleteArticle, st.Vars{"id": strings.TrimPrefix(path, "/a/")})
	site.Clock.Advance(time.Second)
	assert.Equal(t, http.StatusNotFound, get(site, path).Status)
}
