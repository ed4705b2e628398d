package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/upload"
	st "madang/e2e/sitetest"
	"madang/graph"
)

// uploadBy needs no file, as posts know an upload only by its address.
func uploadBy(by *st.Client) string {
	return upload.New(graph.ParseUserID(by.ID), 640, 480, "image/jpeg").URL(upload.Full)
}

func TestArticleShowsItsUploadsInItsPayloadAndInLists(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	ann, bob, board := site.SignUp("ann"), site.SignUp("bob"), site.General()
	attached, inBody, foreign := uploadBy(ann), uploadBy(ann), uploadBy(bob)
	const (
		fields = `id excerpt thumbnailUrl attachments { thumbnailUrl width height }`
		create = `mutation($input: CreateArticleInput!) { it: createArticle(input: $input) { article { ` + fields + ` } } }`
		update = `mutation($input: UpdateArticleInput!) { it: updateArticle(input: $input) { article { ` + fields + ` } } }`
	)
	write := func(mutation string, input st.Vars) (id, shown string) {
		article := ann.Ask(mutation, st.Vars{"input": input}).Get("it.article")
		for range 2 { // From the event, and then from the database.
			listed := bob.Ask(`{ board(slug: "general") { articles { nodes { `+fields+` } } } }`, nil)
			assert.JSONEq(t, article.Raw, listed.Get("board.articles.nodes.0").Raw)
			site.Settle()
			site.WipeRedis()
		}
		return article.Get("id").Str, article.Get("[excerpt,thumbnailUrl,attachments]").Raw
	}

	id, shown := write(create, st.Vars{
		"boardId": board, "body": "![theirs](" + foreign + ") ![](" + inBody + ")",
		"attachments": []st.Vars{{"url": "https://example.com/a.png"}, {"url": attached}},
	})
	assert.JSONEq(t, fmt.Sprintf(`["theirs", %[1]q, [{"thumbnailUrl": null, "width": null, "height": null},
		{"thumbnailUrl": %[1]q, "width": 640, "height": 480}]]`, attached+".thumb"), shown)
	_, shown = write(update, st.Vars{"id": id, "expectedVersion": 1, "attachments": nil})
	assert.JSONEq(t, fmt.Sprintf(`["theirs", %q, []]`, inBody+".thumb"), shown)
	_, shown = write(update, st.Vars{"id": id, "expectedVersion": 2, "body": "No more"})
	assert.JSONEq(t, `["No more", null, []]`, shown)

	for _, address := range []string{foreign, attached + ".thumb", "/media/a.png"} {
		attachments := []st.Vars{{"url": address}}
		assert.Equal(t, "BAD_URL url", ann.Reason(create, st.Vars{"input": st.Vars{"boardId": board, "body": "a", "attachments": attachments}}))
		assert.Equal(t, "BAD_URL url", ann.Reason(update, st.Vars{"input": st.Vars{"id": id, "expectedVersion": 3, "attachments": attachments}}))
	}
}

func TestMarkdownShowsOnlyItsAuthorsUploads(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	ann, bob := site.SignUp("ann"), site.SignUp("bob")
	address := uploadBy(ann)
	body := "![a cat](" + address + ")"
	for author, want := range map[*st.Client]string{ann: `<img src="` + address + `" alt="a cat" width="640" height="480"`, bob: `<a href="` + address + `"`} {
		written := author.Ask(`mutation($input: CreateArticleInput!) { createArticle(input: $input) { article { id bodyHtml } } }`,
			st.Vars{"input": st.Vars{"boardId": site.General(), "body": body}}).Get("createArticle.article")
		author.Comment(written.Get("id").Str, "", body)
		read := site.Guest().Ask(`query($id: ID!) { article(id: $id) { bodyHtml comments { nodes { bodyHtml } } } }`, st.Vars{"id": written.Get("id").Str})
		assert.Contains(t, written.Get("bodyHtml").Str, want)
		assert.Contains(t, read.Get("article.bodyHtml").Str, want)
		assert.Contains(t, read.Get("article.comments.nodes.0.bodyHtml").Str, want)
		assert.Contains(t, author.Ask(`query($body: String!) { renderMarkdown(body: $body) }`, st.Vars{"body": body}).Get("renderMarkdown").Str, want)
	}
}
