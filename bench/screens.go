package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"

	"madang/bench/dataset"
	"madang/bench/load"
	"madang/graph"
)

// The web app's queries, with a __typename in each selection, as Apollo Client would add. A board's page also
// asks for viewerHasLiked, which the app shows only on an article's.
const (
	personFragment  = ` fragment Person on User { id handle displayName role avatarUrl __typename }`
	summaryFragment = ` fragment ArticleSummary on Article { id title excerpt thumbnailUrl createdAt locked likeCount commentCount viewCount
		viewerHasLiked authorName author { ...Person __typename } board { id slug name __typename } __typename }` + personFragment
	appLinks = `links { pages hasNextBlock __typename }`

	appBoardQuery = `query BoardByNumber($slug: String!, $page: Int!) { board(slug: $slug) { id articlePage(page: $page) {
		nodes { ...ArticleSummary __typename } ` + appLinks + ` __typename } __typename } }` + summaryFragment
	appScrollQuery = `query BoardByCursor($slug: String!, $after: String) { board(slug: $slug) { id articles(after: $after) {
		nodes { ...ArticleSummary __typename } pageInfo { hasNextPage endCursor __typename } __typename } __typename } }` + summaryFragment
	appArticleQuery = `query Article($id: ID!) { article(id: $id) { ...ArticleSummary bodyHtml version editedAt state pinned
		viewerCanEdit viewerCanDelete viewerCanComment attachments { url alt thumbnailUrl width height __typename }
		board { id maxCommentDepth readers archived __typename } __typename } }` + summaryFragment
	appThreadQuery = `query Thread($id: ID!, $page: Int!, $size: Int!) { article(id: $id) { id commentPage(page: $page, size: $size) {
		nodes { ...CommentFields __typename } ` + appLinks + ` __typename } __typename } }
		fragment CommentFields on Comment { id parentId depth deleted state bodyHtml version createdAt editedAt likeCount viewerHasLiked
		viewerCanEdit viewerCanDelete authorName author { ...Person __typename } __typename }` + personFragment
)

// screen is the requests that fill one page of a client.
type screen struct {
	// key is the board's slug, or the article's ID.
	key      string
	requests []load.Request
}

// boardScreens is the first page of each topic.
func (c *community) boardScreens(query string) []screen {
	screens := make([]screen, c.Topics)
	for topic := range screens {
		slug := dataset.Topic(topic)
		screens[topic] = screen{slug, []load.Request{askPage(0, query, arguments{"slug": slug, "page": 1})}}
	}
	return screens
}

// threadScreens is each discussion. The web app asks for the article and its comments apart.
func (c *community) threadScreens() []screen {
	screens := make([]screen, c.Topics)
	for number := range screens {
		id := graph.ArticleID(c.Discussion(number))
		screens[number] = screen{id, []load.Request{
			askAbout(id, 0, appArticleQuery, "bodyHtml"),
			ask(0, appThreadQuery, arguments{"id": id, "page": 1, "size": dataset.PageSize}, `"bodyHtml":`, dataset.PageSize),
		}}
	}
	return screens
}

// read has any member read any of the screens.
func (c *community) read(screens []screen, from *server) load.Work {
	return func(ctx context.Context, _ int) error {
		token := dataset.Token(rand.IntN(c.Members))
		for _, request := range screens[rand.IntN(len(screens))].requests {
			request.Token = token
			if err := from.Do(ctx, request); err != nil {
				return err
			}
		}
		return nil
	}
}

// expectSame makes sure that both sides of a ratio do the same job.
func expectSame(ctx context.Context, screens []screen, one, other *server) error {
	for _, s := range screens {
		for _, request := range s.requests {
			first, badFirst := one.Fetch(ctx, request)
			second, badSecond := other.Fetch(ctx, request)
			if err := cmp.Or(badFirst, badSecond); err != nil {
				return err
			}
			if !reflect.DeepEqual(first.Value(), second.Value()) {
				return fmt.Errorf("the pages differ: %.300s and %.300s", first.Raw, second.Raw)
			}
		}
	}
	return nil
}
