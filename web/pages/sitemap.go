package pages

import (
	"cmp"
	"encoding/xml"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const (
	// maxLocations is the protocol's limit, for an index as for a file.
	maxLocations = 50_000
	// A file is ten of the API's numbered pages, whose cost does not grow with their depth.
	articlesPerFile, articlesPerQuery = 1000, 100
)

type location struct {
	Address  string     `xml:"loc"`
	Modified *time.Time `xml:"lastmod,omitempty"`
}

type sitemapIndex struct {
	XMLName xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 sitemapindex"`
	Files   []location `xml:"sitemap"`
}

type sitemapFile struct {
	XMLName xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
	Pages   []location `xml:"url"`
}

// sitemap tells its files apart by their query, since a file may list only what is below its own folder.
func sitemap(v *visit) (document, error) {
	query := v.request.URL.Query()
	if query.Has("board") {
		return v.articlesFile(query.Get("board"), query.Get("part"))
	}
	if query.Has("part") && query.Get("part") != "boards" {
		return document{}, errNotFound
	}
	boards, err := v.allBoards()
	switch {
	case err != nil:
		return document{}, err
	case query.Has("part"):
		return v.boardsFile(boards)
	}
	index := sitemapIndex{Files: []location{{Address: v.absolute("/sitemap.xml?part=boards")}}}
	for _, b := range boards {
		for part := 1; (part-1)*articlesPerFile < b.ArticleCount && len(index.Files) < maxLocations; part++ {
			index.Files = append(index.Files, location{Address: v.absolute("/sitemap.xml?" + url.Values{"board": {b.Slug}, "part": {strconv.Itoa(part)}}.Encode())})
		}
	}
	return xmlDocument("application/xml", index)
}

func (v *visit) allBoards() (boards []*board, err error) {
	const query = `query SitemapBoards($after: String) { boards(first: 100, after: $after) { nodes { slug articleCount } pageInfo { hasNextPage endCursor } } }`
	for given := (variables{}); len(boards) < maxLocations-articlesPerQuery; {
		var data struct{ Boards list[board] }
		err := v.ask(query, given, &data)
		if boards = append(boards, data.Boards.Present()...); !data.Boards.PageInfo.HasNextPage || err != nil {
			return boards, err
		}
		given["after"] = data.Boards.PageInfo.EndCursor
	}
	return boards, nil
}

func (v *visit) boardsFile(boards []*board) (document, error) {
	file := sitemapFile{Pages: []location{{Address: v.absolute("/")}}}
	for _, b := range boards {
		file.Pages = append(file.Pages, location{Address: v.absolute(b.Path())})
	}
	return xmlDocument("application/xml", file)
}

// articlesFile counts its parts from the oldest article, so that a new one changes only the last.
func (v *visit) articlesFile(slug, typedPart string) (document, error) {
	var head struct{ Board *board }
	err := v.ask(`query SitemapCount($slug: String!) { board(slug: $slug) { articleCount } }`, variables{"slug": slug}, &head)
	part, _ := strconv.Atoi(typedPart) // Anything else is part 0.
	if err != nil || head.Board == nil || part < 1 || part > (head.Board.ArticleCount+articlesPerFile-1)/articlesPerFile {
		return document{}, cmp.Or(err, errNotFound)
	}
	// These count from the newest, as the API does.
	end := head.Board.ArticleCount - (part-1)*articlesPerFile
	first := max(0, end-articlesPerFile)
	var file sitemapFile
	for start := first - first%articlesPerQuery; start < end; start += articlesPerQuery {
		var data struct{ Board board }
		err := v.ask(`query SitemapArticles($slug: String!, $page: Int!, $size: Int!) {
			board(slug: $slug) { articlePage(page: $page, size: $size) { nodes { id createdAt editedAt } } } }`,
			variables{"slug": slug, "page": start/articlesPerQuery + 1, "size": articlesPerQuery}, &data)
		if err != nil {
			return document{}, err
		}
		for i, a := range data.Board.ArticlePage.Nodes {
			if a != nil && first <= start+i && start+i < end {
				file.Pages = append(file.Pages, location{Address: v.absolute(a.Path()), Modified: new(a.ChangedAt())})
			}
		}
	}
	// An article that is posted between two queries repeats the last of the first.
	file.Pages = slices.CompactFunc(file.Pages, func(a, b location) bool { return a.Address == b.Address })
	return xmlDocument("application/xml", file)
}

// robotsText leaves /graphql open, which a crawler that runs the app needs.
const robotsText = `User-agent: *
Disallow: /search
Disallow: /sign-in
Disallow: /sign-up
Disallow: /playground
Disallow: /new$
Disallow: /b/*/new$

Sitemap: `

func robots(v *visit) (document, error) { //nolint:unparam // It has the shape of every route.
	return documentOf("text/plain", []byte(robotsText+v.absolute("/sitemap.xml")+"\n")), nil
}
