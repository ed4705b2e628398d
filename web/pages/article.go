package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
)

const (
	// commentsPerPage is the app's.
	commentsPerPage = 50

	articleQuery = `query ArticlePage($id: ID!, $page: Int!, $size: Int!) {` + frameFields + ` article(id: $id) {` + wholeFields + `
		commentPage(page: $page, size: $size) { nodes { id parentId depth deleted bodyHtml createdAt editedAt likeCount authorName author ` + personFields + `}` +
		linksFields + `} } }`
	permalinkQuery = `query Permalink($id: ID!, $size: Int!) { comment(id: $id) { id pageNumber(size: $size) } articleOfComment(commentId: $id) { id } }`
)

// thread is an article with one page of its comments.
type thread struct {
	frame
	Article *article
	Pages   numbered `json:"-"`
}

// NamesParent is true for a reply whose indent cannot say what it answers.
func (t thread) NamesParent(c *comment) bool {
	isOnPage := slices.ContainsFunc(t.Article.CommentPage.Nodes, func(other *comment) bool { return other != nil && other.ID == c.ParentID })
	return c.ParentID != "" && (!isOnPage || c.Depth-1 > maxIndent)
}

func articlePage(v *visit) (*page, error) {
	var data thread
	number := v.pageNumber()
	err := v.ask(articleQuery, variables{"id": v.request.PathValue("id"), "page": number, "size": commentsPerPage}, &data)
	a := data.Article
	if err != nil || a == nil || number > 1 && len(a.CommentPage.Nodes) == 0 {
		return nil, err
	}
	data.Pages = numberedOf(a.Path(), number, a.CommentPage.Links)
	text, image := textAndImageOf(a.BodyHTML)
	if at := slices.IndexFunc(a.Attachments, attachment.IsShown); at >= 0 {
		image = a.Attachments[at].URL
	}
	name := wordsOf(data.Site.Language).nameOf(a)
	return &page{
		frame: data.frame, Template: "article", Data: data,
		Title: data.Pages.title(name), Description: a.Excerpt, Path: data.Pages.To(number), Image: image, Posting: v.postingOf(a, name, text, image),
	}, nil
}

// permalink leads to the page that has the comment now. That changes, so the redirect is not permanent.
func permalink(v *visit) (*page, error) {
	var data struct {
		Comment          *comment
		ArticleOfComment *article
	}
	id := v.request.PathValue("id")
	if err := v.ask(permalinkQuery, variables{"id": id, "size": commentsPerPage}, &data); err != nil || data.ArticleOfComment == nil {
		return nil, err
	}
	number := 1
	if data.Comment != nil {
		number = data.Comment.PageNumber
	}
	return &page{Location: numbered{path: data.ArticleOfComment.Path()}.To(number) + "#" + id}, nil
}

// thing is a value of schema.org's vocabulary.
type thing = map[string]any

func (v *visit) postingOf(a *article, name, text, image string) thing {
	counter := func(action string, count int) thing {
		return thing{"@type": "InteractionCounter", "interactionType": "https://schema.org/" + action, "userInteractionCount": count}
	}
	posting := thing{
		"@context": "https://schema.org", "@type": "DiscussionForumPosting", "url": v.absolute(a.Path()), "headline": name, "text": text,
		"datePublished": a.CreatedAt.Format(time.RFC3339), "dateModified": a.ChangedAt().Format(time.RFC3339), "commentCount": a.CommentCount,
		"interactionStatistic": []thing{counter("LikeAction", a.LikeCount), counter("ViewAction", a.ViewCount)},
	}
	if a.Author != nil {
		posting["author"] = thing{"@type": "Person", "name": a.Author.DisplayName, "url": v.absolute(a.Author.Path())}
	} else if a.AuthorName != "" {
		posting["author"] = thing{"@type": "Person", "name": a.AuthorName}
	}
	if image != "" {
		posting["image"] = v.absolute(image)
	}
	return posting
}

// textAndImageOf gives a body's words on one line, and its first image.
func textAndImageOf(body template.HTML) (text, image string) {
	var words strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(string(body))); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken {
			words.WriteString(token.Data)
		}
		if at := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "src" }); at >= 0 {
			image = cmp.Or(image, token.Attr[at].Val)
		}
	}
	return strings.Join(strings.Fields(words.String()), " "), image
}

// opening cuts a text to the length of an excerpt.
func opening(text string) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(text), " "))
}
