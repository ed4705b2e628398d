package pages

import (
	"cmp"
	"encoding/xml"
	"html/template"
	"strings"
	"time"
)

const entryFields = ` { nodes { id title excerpt bodyHtml createdAt editedAt attachments { url alt } authorName author { handle displayName } } } `

// feed is Atom, as in RFC 4287.
type feed struct {
	XMLName  xml.Name   `xml:"http://www.w3.org/2005/Atom feed"`
	Language string     `xml:"xml:lang,attr"`
	ID       string     `xml:"id"`
	Title    string     `xml:"title"`
	Subtitle string     `xml:"subtitle,omitempty"`
	Updated  time.Time  `xml:"updated"`
	Links    []feedLink `xml:"link"`
	Entries  []entry    `xml:"entry"`
}

type feedLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

type entry struct {
	ID        string    `xml:"id"`
	Title     string    `xml:"title"`
	Link      feedLink  `xml:"link"`
	Published time.Time `xml:"published"`
	Updated   time.Time `xml:"updated"`
	Author    string    `xml:"author>name"`
	Content   struct {
		Type string `xml:"type,attr"`
		HTML string `xml:",chardata"`
	} `xml:"content"`
}

func siteFeed(v *visit) (document, error) {
	var data struct {
		Site           site
		LatestArticles list[article]
	}
	if err := v.ask(`query SiteFeed {`+siteFields+`latestArticles`+entryFields+`}`, nil, &data); err != nil {
		return document{}, err
	}
	return v.feedOf(data.Site, "/", data.Site.Name, data.Site.Description, data.LatestArticles)
}

func boardFeed(v *visit) (document, error) {
	var data struct {
		Site  site
		Board *board
	}
	query := `query BoardFeed($slug: String!) {` + siteFields + `board(slug: $slug) { slug name description articles` + entryFields + `} }`
	if err := v.ask(query, variables{"slug": v.request.PathValue("slug")}, &data); err != nil || data.Board == nil {
		return document{}, cmp.Or(err, errNotFound)
	}
	return v.feedOf(data.Site, data.Board.Path(), data.Board.Name+" · "+data.Site.Name, data.Board.Description, data.Board.Articles)
}

func userFeed(v *visit) (document, error) {
	var data struct {
		Site site
		User *user
	}
	query := `query UserFeed($handle: String!) {` + siteFields + `user(handle: $handle) { handle displayName bio articles` + entryFields + `} }`
	if err := v.ask(query, variables{"handle": v.request.PathValue("handle")}, &data); err != nil || data.User == nil {
		return document{}, cmp.Or(err, errNotFound)
	}
	return v.feedOf(data.Site, data.User.Path(), data.User.DisplayName+" · "+data.Site.Name, data.User.Bio, data.User.Articles)
}

// feedOf holds no count and no clock, so that its ETag changes only with an article.
func (v *visit) feedOf(s site, path, title, subtitle string, articles list[article]) (document, error) {
	self := v.absolute(strings.TrimSuffix(path, "/") + "/feed.xml")
	f := feed{
		Language: s.Language, ID: self, Title: title, Subtitle: subtitle, Updated: time.Unix(0, 0).UTC(),
		Links: []feedLink{{"self", self}, {"alternate", v.absolute(path)}},
	}
	for _, a := range articles.Present() {
		e := v.entryOf(wordsOf(s.Language), a)
		if f.Entries = append(f.Entries, e); e.Updated.After(f.Updated) {
			f.Updated = e.Updated
		}
	}
	return xmlDocument("application/atom+xml", f)
}

func (v *visit) entryOf(w *words, a *article) entry {
	address := v.absolute(a.Path())
	e := entry{
		ID: address, Title: w.nameOf(a), Link: feedLink{"alternate", address}, Published: a.CreatedAt, Updated: a.ChangedAt(),
		Author: cmp.Or(a.AuthorName, w.texts["deletedAccount"]),
	}
	if a.Author != nil {
		e.Author = a.Author.DisplayName
	}
	body := []string{string(a.BodyHTML)}
	for _, image := range a.Attachments {
		if image.IsShown() {
			body = append(body, `<p><img src="`+template.HTMLEscapeString(image.URL)+`" alt="`+template.HTMLEscapeString(image.Alt)+`"></p>`)
		}
	}
	// Many readers ignore xml:base. A quote in the text itself is an entity, so these match only attributes.
	origin := template.HTMLEscapeString(v.origin)
	absolute := strings.NewReplacer(` href="//`, ` href="//`, ` href="/`, ` href="`+origin+"/", ` src="/media/`, ` src="`+origin+"/media/")
	e.Content.Type, e.Content.HTML = "html", absolute.Replace(strings.Join(body, ""))
	return e
}

// xmlDocument has U+FFFD in place of a character that XML cannot hold.
func xmlDocument(contentType string, root any) (document, error) {
	body, err := xml.Marshal(root)
	return documentOf(contentType, append([]byte(xml.Header), body...)), err
}
