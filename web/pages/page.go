package pages

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"slices"
	"strconv"

	"madang/web"
)

//go:embed templates
var templateFiles embed.FS

// page is a screen of the app, as a guest sees it.
type page struct {
	frame
	// Template names its main part, and Data is for that.
	Template string
	Data     any
	// Title is without the site's name. Path is the canonical one, and Feed that of its feed.
	Title, Description, Path, Feed, Image string
	// Posting is JSON-LD, for an article.
	Posting any
	// Location makes it a redirect.
	Location string
}

func emptyApp() document {
	made := documentOf("text/html", web.EmptyApp)
	made.header.Set("Content-Security-Policy", web.AppPolicy)
	return made
}

// asHTML answers with the app even if there is no page, since the app says why, and may find a way. A page is
// whole or absent: what an outage leaves null would pass for a deleted account, or a thread with no comments.
func asHTML(read func(*visit) (*page, error)) func(*visit) (document, error) {
	return func(v *visit) (document, error) {
		made := emptyApp()
		p, err := read(v)
		switch {
		case p == nil:
			return made, cmp.Or(err, errNotFound)
		case p.Location != "":
			made.header.Set("Location", p.Location)
			made.body = nil
			return made, nil
		}
		var html bytes.Buffer
		if err := templates[wordsOf(p.Site.Language)].ExecuteTemplate(&html, "page", view{p, v}); err != nil {
			return made, err
		}
		made.body = html.Bytes()
		return made, nil
	}
}

// view is a page with what the templates derive from it.
type view struct {
	*page
	visit *visit
}

// Absolute is for the addresses that other sites use.
func (v view) Absolute(address string) string { return v.visit.absolute(address) }

// Assets is the app's scripts and styles.
func (view) Assets() template.HTML { return template.HTML(web.Assets) } //nolint:gosec // It is the build's own.

// Logo is the site's, or Madang's.
func (v view) Logo() string { return cmp.Or(v.Site.LogoURL, web.Icon) }

// numbered is the links below a numbered page.
type numbered struct {
	Number, Previous, Next, Earlier, Later int
	Numbers                                []int
	path                                   string
}

const pagesPerBlock = 10

func numberedOf(path string, number int, l links) numbered {
	n := numbered{Number: number, Previous: number - 1, Earlier: (number - 1) / pagesPerBlock * pagesPerBlock, Numbers: l.Pages, path: path}
	if l.HasNextBlock {
		n.Later = n.Earlier + pagesPerBlock + 1
	}
	if l.HasNextBlock || slices.Contains(l.Pages, number+1) {
		n.Next = number + 1
	}
	return n
}

// To gives the first page one address, with no number.
func (n numbered) To(number int) string {
	if number == 1 {
		return n.path
	}
	return n.path + "?page=" + strconv.Itoa(number)
}

// title tells a later page from the first.
func (n numbered) title(name string) string {
	if n.Number == 1 {
		return name
	}
	return name + " (" + strconv.Itoa(n.Number) + ")"
}
