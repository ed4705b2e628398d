// Package demo fills an unused site with a small community, for trying Madang out. Its people and
// all that they say are made up.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"madang/cmd/madang/demo/drawing"
	"madang/cmd/madang/site"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/clock"
)

// Handle is the member to sign in as.
const Handle = "demo"

const (
	// history is how long ago the community began.
	history       = 5 * 24 * time.Hour
	commentPause  = 4 * time.Minute
	passwordChars = 14
)

// Fill writes the community and returns the password that all its people share. It runs the site on
// a clock of its own, so that the posts spread over the last days.
func Fill(ctx context.Context, settings site.Settings, env site.Environment) (password string, err error) {
	now := time.Now()
	w := &writer{
		clock: clock.NewManual(now.Add(-history)), now: now, password: strings.ToLower(rand.Text()[:passwordChars]),
		people: map[string]viewer.Viewer{}, boards: map[string]string{},
	}
	env.Now = w.clock.Now
	if w.site, err = site.Open(ctx, settings, env); err != nil {
		return "", err
	}
	return w.password, errors.Join(w.write(ctx), w.site.Close())
}

// writer keeps its first error, and does nothing after it.
type writer struct {
	site     *site.Site
	clock    *clock.Manual
	now      time.Time
	password string
	people   map[string]viewer.Viewer
	boards   map[string]string
	err      error

	takesUploads bool
}

type vars = map[string]any

func (w *writer) write(ctx context.Context) error {
	if unused, err := w.site.IsUnused(ctx); err != nil {
		return err
	} else if !unused {
		return errors.New("--demo needs an unused site, and this one has members, boards or articles; leave the flag out, or give another --data")
	}
	admin := viewer.Viewer{Role: viewer.Admin}
	admin.User = graph.ParseUserID(w.ask(ctx, "account", admin, `{ it: user(handle: "admin") { id } }`, nil))
	w.boards["general"] = w.ask(ctx, "read", admin, `{ it: board(slug: "general") { id } }`, nil)
	w.askAboutUploads(ctx)
	w.ask(ctx, "account", admin, `mutation($url: String) { it: updateSite(input: {logoUrl: $url}) { __typename } }`, vars{"url": w.upload(ctx, admin, drawing.Logo())})
	for _, board := range boards {
		w.writeBoard(ctx, admin, board)
	}
	for i, person := range people {
		w.join(ctx, admin, person)
		if by := w.people[person.handle]; person.handle != Handle {
			w.ask(ctx, "account", by, `mutation($url: String) { it: updateProfile(input: {avatarUrl: $url}) { __typename } }`,
				vars{"url": w.upload(ctx, by, drawing.Avatar(i))})
		}
	}
	for _, person := range people {
		for followed := range strings.FieldsSeq(person.follows) {
			w.ask(ctx, "follow", w.people[person.handle], `mutation($id: ID!) { it: followUser(userId: $id) { __typename } }`,
				vars{"id": graph.UserID(w.people[followed].User)})
		}
	}
	posted := make([]string, len(articles))
	for i, article := range articles {
		posted[i] = w.post(ctx, i, article)
		if article.board != membersBoard {
			w.viewAsGuests(ctx, posted[i], 4*article.likes+i%7+2)
		}
	}
	w.moderate(ctx, admin, posted[0], posted[len(posted)-2])
	return w.err
}

func (w *writer) writeBoard(ctx context.Context, admin viewer.Viewer, b board) {
	input := vars{"name": b.name, "description": b.description, "readers": b.readers}
	if id, exists := w.boards[b.slug]; exists {
		input["id"] = id
		w.ask(ctx, "article", admin, `mutation($input: UpdateBoardInput!) { it: updateBoard(input: $input) { __typename } }`, vars{"input": input})
		return
	}
	input["slug"] = b.slug
	w.boards[b.slug] = w.ask(ctx, "article", admin, `mutation($input: CreateBoardInput!) { it: createBoard(input: $input) { made: board { id } } }`, vars{"input": input})
}

func (w *writer) join(ctx context.Context, admin viewer.Viewer, p person) {
	id := w.ask(ctx, "account", viewer.Viewer{}, `mutation($input: SignUpInput!) { it: signUp(input: $input) { made: user { id } } }`,
		vars{"input": vars{"handle": p.handle, "password": w.password}})
	w.people[p.handle] = viewer.Viewer{User: graph.ParseUserID(id), Role: viewer.Member, Screened: true}
	w.ask(ctx, "account", w.people[p.handle], `mutation($input: UpdateProfileInput!) { it: updateProfile(input: $input) { __typename } }`,
		vars{"input": vars{"displayName": p.name, "bio": p.bio}})
	if p.moderates {
		w.ask(ctx, "account", admin, `mutation($id: ID!) { it: setUserRole(userId: $id, role: MODERATOR) { __typename } }`, vars{"id": id})
		w.people[p.handle] = viewer.Viewer{User: graph.ParseUserID(id), Role: viewer.Moderator}
	}
}

func (w *writer) post(ctx context.Context, index int, a article) (id string) {
	w.clock.Set(w.now.Add(-a.age))
	id = w.ask(ctx, "article", w.people[a.by], `mutation($input: CreateArticleInput!) { it: createArticle(input: $input) { made: article { id } } }`,
		vars{"input": vars{"boardId": w.boards[a.board], "title": a.title, "body": w.illustrate(ctx, w.people[a.by], a.body)}})
	w.discuss(ctx, id, nil, a.comments)
	for i := range a.likes {
		fan := people[(index+i)%len(people)].handle
		w.ask(ctx, "like", w.people[fan], `mutation($id: ID!) { it: likeArticle(articleId: $id) { __typename } }`, vars{"id": id})
	}
	return id
}

func (w *writer) viewAsGuests(ctx context.Context, article string, times int) {
	for i := range times {
		w.ask(ctx, "view", viewer.Viewer{Address: fmt.Sprint(i)}, `mutation($id: ID!) { it: recordView(articleId: $id) { __typename } }`, vars{"id": article})
	}
}

func (w *writer) discuss(ctx context.Context, article string, parent *string, comments []comment) {
	for _, c := range comments {
		id := w.comment(ctx, article, parent, c)
		w.discuss(ctx, article, &id, c.replies)
	}
}

func (w *writer) comment(ctx context.Context, article string, parent *string, c comment) (id string) {
	w.clock.Advance(commentPause)
	return w.ask(ctx, "comment", w.people[c.by], `mutation($input: CreateCommentInput!) { it: createComment(input: $input) { made: comment { id } } }`,
		vars{"input": vars{"articleId": article, "parentId": parent, "body": c.body}})
}

// ask returns the ID of what the operation calls `it`, or of what that calls `made`.
func (w *writer) ask(ctx context.Context, subgraph string, by viewer.Viewer, query string, variables vars) string {
	var data struct {
		It struct {
			ID   string
			Made struct{ ID string }
		}
	}
	if w.err == nil {
		w.err = w.site.Ask(ctx, subgraph, by, query, variables, &data)
	}
	return data.It.ID + data.It.Made.ID
}
