package pages

import (
	"cmp"
	"html/template"
	"strings"
)

const (
	frontQuery = `query FrontPage($isHot: Boolean!, $order: ArticleOrder!) {` + frameFields + `
		hotArticles(first: 30) @include(if: $isHot) { nodes { article {` + rowFields + `} } }
		latestArticles(order: $order) { nodes {` + rowFields + `} } }`
	boardQuery = `query BoardPage($slug: String!, $page: Int!, $isActive: Boolean!) {` + frameFields + `
		board(slug: $slug) { slug name description writers archived pinnedArticles { id title excerpt createdAt }
			articles(order: ACTIVE) @include(if: $isActive) { nodes {` + rowFields + `} }
			articlePage(page: $page) @skip(if: $isActive) { nodes {` + rowFields + `}` + linksFields + `} } }`
	policyQuery = `query PolicyPage {` + frameFields + ` policies: site { rules: rulesHtml privacy: privacyPolicyHtml } }`
)

func frontPage(v *visit) (*page, error) {
	tab := cmp.Or(strings.TrimPrefix(v.request.URL.Path, "/"), "hot")
	order := "NEWEST"
	if tab == "active" {
		order = "ACTIVE"
	}
	var data struct {
		frame
		HotArticles    list[struct{ Article *article }]
		LatestArticles list[article]
		Hot            []*article `json:"-"`
		Tab            string     `json:"-"`
	}
	err := v.ask(frontQuery, variables{"isHot": tab == "hot", "order": order}, &data)
	if err != nil {
		return nil, err
	}
	for _, node := range data.HotArticles.Present() {
		if node.Article != nil {
			data.Hot = append(data.Hot, node.Article)
		}
	}
	data.Tab = tab
	p := &page{frame: data.frame, Template: "front", Data: data, Path: v.request.URL.Path}
	if tab != "hot" {
		p.Title = wordsOf(data.Site.Language).texts[tab]
	}
	return p, nil
}

func boardPage(v *visit) (*page, error) {
	var data struct {
		frame
		Board    *board
		Pages    numbered `json:"-"`
		IsActive bool     `json:"-"`
	}
	number, isActive := v.pageNumber(), v.request.URL.Query().Get("order") == "active"
	if isActive {
		number = 1 // That list has no numbered pages.
	}
	err := v.ask(boardQuery, variables{"slug": v.request.PathValue("slug"), "page": number, "isActive": isActive}, &data)
	b := data.Board
	if err != nil || b == nil || number > 1 && len(b.ArticlePage.Nodes) == 0 {
		return nil, err
	}
	data.Pages, data.IsActive = numberedOf(b.Path(), number, b.ArticlePage.Links), isActive
	return &page{
		frame: data.frame, Template: "board", Data: data,
		Title: data.Pages.title(b.Name), Description: b.Description, Path: data.Pages.To(number), Feed: b.Path() + "/feed.xml",
	}, nil
}

func policyPage(v *visit) (*page, error) {
	var data struct {
		frame
		Policies map[string]template.HTML
	}
	if err := v.ask(policyQuery, nil, &data); err != nil {
		return nil, err
	}
	name := strings.TrimPrefix(v.request.URL.Path, "/")
	text, _ := textAndImageOf(data.Policies[name])
	return &page{
		frame: data.frame, Template: "policy", Data: data.Policies[name],
		Title: wordsOf(data.Site.Language).texts[name], Description: opening(text), Path: "/" + name,
	}, nil
}
