package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/contract/event"
	"madang/graph"
)

// pageNodes is what "the page" shows of each article.
const pageNodes = `nodes { id title excerpt author { handle displayName } likeCount commentCount viewCount viewerHasLiked }`

const (
	commentNodes = `nodes { id depth bodyHtml author { handle displayName } }`

	boardQuery    = `query($slug: String!, $after: String) { board(slug: $slug) { articles(first: 30, after: $after) { ` + pageNodes + ` } } }`
	latestQuery   = `query($order: ArticleOrder!, $after: String) { latestArticles(first: 30, after: $after, order: $order) { ` + pageNodes + ` } }`
	numberedQuery = `query($slug: String!, $page: Int!) { board(slug: $slug) { articlePage(page: $page) { ` + pageNodes + ` links { pages hasNextBlock } } } }`
	homeQuery     = `{ homeTimeline(first: 30) { ` + pageNodes + ` } }`
	authorQuery   = `query($handle: String!) { user(handle: $handle) { articles(first: 30) { ` + pageNodes + ` } } }`
	articleQuery  = `query($id: ID!) { article(id: $id) { title bodyHtml author { handle } likeCount viewerHasLiked comments { ` + commentNodes + ` } } }`
	threadQuery   = `query($id: ID!, $page: Int!) { article(id: $id) { commentPage(page: $page) { ` + commentNodes + ` links { pages hasNextBlock } } } }`
	likesQuery    = `query($id: ID!) { article(id: $id) { likeCount } }`
	newestQuery   = `query($first: Int!) { homeTimeline(first: $first) { nodes { id } } }`

	postMutation    = `mutation($board: ID!, $body: String!) { createArticle(input: {boardId: $board, title: "A post", body: $body}) { article { id } } }`
	commentMutation = `mutation($id: ID!) { createComment(input: {articleId: $id, body: "A comment of a line or so, as most are."}) { comment { id } } }`
	likeMutation    = `mutation($id: ID!) { likeArticle(articleId: $id) { article { likeCount } } }`
	viewMutation    = `mutation($id: ID!) { recordView(articleId: $id) { article { viewCount } } }`

	countsSubscription = `subscription($id: ID!) { articleCounts(articleIds: [$id]) { articleId likeCount commentCount viewCount } }`
)

// arguments are an operation's variables.
type arguments = map[string]any

var postBody = dataset.Body()

// optionalFields are rightly null for a post that was not edited, is no reply, or has no picture or title.
var optionalFields = []string{`"authorName"`, `"editedAt"`, `"parentId"`, `"thumbnailUrl"`, `"avatarUrl"`, `"titleHtml"`}

// ask is a request whose response must hold the given text so many times, and no other null.
func ask(user int, query string, given arguments, text string, times int) load.Request {
	return load.Request{Token: dataset.Token(user), Body: load.Body(query, given), Check: holds(text, times)}
}

// holds searches and does not parse, which would cost as much as making the response.
func holds(text string, times int) func([]byte) error {
	wanted := []byte(text)
	return func(response []byte) error {
		// An ID may spell the word too, but has none of these before it.
		for _, null := range []string{":null", ",null", "[null"} {
			for before, after, found := bytes.Cut(response, []byte(null)); found; before, after, found = bytes.Cut(after, []byte(null)) {
				if !slices.ContainsFunc(optionalFields, func(field string) bool { return bytes.HasSuffix(before, []byte(field)) }) {
					return fmt.Errorf("the response has a null after %s", before[max(0, len(before)-100):])
				}
			}
		}
		if found := bytes.Count(response, wanted); found != times {
			return fmt.Errorf("the response has %s %d times, not %d", text, found, times)
		}
		return nil
	}
}

// askPage is a request for a full page of articles.
func askPage(user int, query string, given arguments) load.Request {
	return ask(user, query, given, `"viewerHasLiked":`, dataset.PageSize)
}

// askPageFrom is askPage for a page whose first article is known.
func askPageFrom(first event.ArticleRef, user int, query string, given arguments) load.Request {
	r := askPage(user, query, given)
	isFull, startsRight := r.Check, holds(`[{"id":"`+graph.ArticleID(first)+`"`, 1)
	r.Check = func(response []byte) error { return errors.Join(isFull(response), startsRight(response)) }
	return r
}

// askAbout is a request about one article, whose response must have the given field.
func askAbout(article string, user int, query, field string) load.Request {
	return ask(user, query, arguments{"id": article}, `"`+field+`":`, 1)
}

func askLike(article string, user int) load.Request {
	return askAbout(article, user, likeMutation, "likeCount")
}

func (c *community) askPost(author, board int) load.Request {
	return ask(author, postMutation, arguments{"board": graph.BoardID(c.Board(board)), "body": postBody}, `"id":`, 1)
}

// post writes on the side board, and returns the article's public ID.
func (c *community) post(ctx context.Context, author dataset.Part) (string, error) {
	response, err := c.Fetch(ctx, c.askPost(c.Playing(author), c.SideBoard()))
	return response.Get("data.createArticle.article.id").Str, err
}

func (c *community) expectLikes(ctx context.Context, article string, likes int) error {
	return c.Do(ctx, ask(0, likesQuery, arguments{"id": article}, fmt.Sprintf(`"likeCount":%d}`, likes), 1))
}
