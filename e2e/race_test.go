package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

// register is something that one writer changes and anyone reads. Its model is the list of its values.
type register struct {
	name string
	// value is what a read must give after so many writes.
	value func(step int) string
	write func(on *st.Site, step int)
	read  func(on *st.Site, query string) string

	begun, returned atomic.Int64
}

// check reads once. It must see every write that had returned, and may see the one that is under way.
func (r *register) check(t *testing.T, on *st.Site, query string) {
	first := r.returned.Load()
	got := r.read(on, query)
	var allowed []string
	for step := first; step <= r.begun.Load(); step++ {
		allowed = append(allowed, r.value(int(step)))
	}
	assert.Contains(t, allowed, got, r.name)
}

// These ask for the same values in different forms, as clients do.
var racedPages = []string{
	`query($slug: String!) { board(slug: $slug) { page: articles { nodes {
		id title likeCount commentCount viewCount viewerHasLiked author { displayName } } } } }`,
	`query($slug: String!) { board(slug: $slug) { page: articlePage(page: 1) { nodes { ...row author { __typename id displayName } } } } }
		fragment row on Article { viewerHasLiked viewCount commentCount likeCount title id board { slug } comments { nodes { id } } }`,
}

func TestReadsThroughTwoGatewaysSeeEveryWriteThatHasReturned(t *testing.T) {
	t.Parallel()
	const steps, readers = 12, 4
	first, second := st.StartPair(t)
	sites, registers := []*st.Site{first, second}, racedRegisters(first, steps)

	var writers sync.WaitGroup
	for i, r := range registers {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for step := 1; step <= steps; step++ {
				at := random.IntN(len(sites))
				r.begun.Add(1)
				r.write(sites[at], step)
				r.returned.Add(1)
				r.check(t, sites[1-at], racedPages[random.IntN(len(racedPages))])
			}
		})
	}
	var finished atomic.Bool
	go func() {
		writers.Wait()
		finished.Store(true)
	}()
	st.Together(readers, func(i int) {
		for random := rand.New(rand.NewPCG(2, uint64(i))); !finished.Load(); {
			registers[random.IntN(len(registers))].check(t, sites[random.IntN(len(sites))], racedPages[random.IntN(len(racedPages))])
		}
	})
}

func racedRegisters(site *st.Site, steps int) []*register {
	admin, author, member, suspect := site.Admin(), site.SignUp("step0"), site.SignUp("member"), site.SignUp("suspect")
	general, closing, staff := site.General(), admin.NewBoard("closing"), admin.NewBoard("staff")
	setReaders := func(by *st.Client, board, readers string) {
		by.Ask(`mutation($input: UpdateBoardInput!) { updateBoard(input: $input) { board { id } } }`, st.Vars{"input": st.Vars{"id": board, "readers": readers}})
	}
	setReaders(admin, staff, "STAFF")
	article, enclosed, moving := author.Post(general, "hello"), author.Post(closing, "hello"), author.Post(general, "hello")
	about := st.Vars{"id": article}

	// A member's view of one field of an article on a board's page.
	onPage := func(slug, id, path string) func(*st.Site, string) string {
		return func(on *st.Site, query string) string {
			return member.On(on).Ask(query, st.Vars{"slug": slug}).Get(`board.page.nodes.#(id=="` + id + `").` + path).String()
		}
	}
	inTurn := func(values ...string) func(int) string {
		return func(step int) string { return values[step%len(values)] }
	}
	count, named := func(step int) string { return fmt.Sprint(step) }, func(step int) string { return fmt.Sprint("step", step) }
	retitle := func(on *st.Site, step int) {
		author.On(on).Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": article, "expectedVersion": step + 1, "title": named(step)}})
	}
	retitle(site, 0)
	liker := site.SignUp("liker")
	liked := author.Post(general, "hello")
	edited := author.Post(general, named(0))
	remark := member.Comment(edited, "", named(0))
	sessions := []*st.Client{site.SignUp("leaver")}
	for len(sessions) < steps {
		sessions = append(sessions, site.SignIn("leaver"))
	}
	rendered := func(step int) string { return "<p>" + named(step) + "</p>" }
	inThread := func(path string) func(*st.Site, string) string {
		return func(on *st.Site, _ string) string {
			thread := member.On(on).Ask(`query($id: ID!) { article(id: $id) { bodyHtml commentPage(page: 1) { nodes { bodyHtml } } } }`, st.Vars{"id": edited})
			return strings.TrimSpace(thread.Get("article." + path).Str)
		}
	}

	return []*register{
		{name: "title", value: named, write: retitle, read: onPage("general", article, "title")},
		{name: "body", value: rendered, read: inThread("bodyHtml"), write: func(on *st.Site, step int) {
			author.On(on).Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": edited, "expectedVersion": step, "body": named(step)}})
		}},
		{name: "comment", value: rendered, read: inThread("commentPage.nodes.0.bodyHtml"), write: func(on *st.Site, step int) {
			member.On(on).Ask(commentUpdate, st.Vars{"input": st.Vars{"id": remark, "expectedVersion": step, "body": named(step)}})
		}},
		{name: "author", value: named, read: onPage("general", article, "author.displayName"), write: func(on *st.Site, step int) {
			author.On(on).Ask(`mutation($name: String) { updateProfile(input: {displayName: $name}) { user { id } } }`, st.Vars{"name": named(step)})
		}},
		{name: "comments", value: count, read: onPage("general", article, "commentCount"), write: func(on *st.Site, _ int) {
			member.On(on).Comment(article, "", "hello")
		}},
		{name: "views", value: count, read: onPage("general", article, "viewCount"), write: func(on *st.Site, step int) {
			on.GuestAt(fmt.Sprint("192.0.2.", step)).Ask(st.View, about)
		}},
		{name: "own like", value: inTurn("false", "true"), read: onPage("general", article, "viewerHasLiked"), write: func(on *st.Site, step int) {
			member.On(on).Ask(inTurn(st.Unlike, st.Like)(step), about)
		}},
		{name: "likes", value: inTurn("0", "1"), read: onPage("general", liked, "likeCount"), write: func(on *st.Site, step int) {
			liker.On(on).Ask(inTurn(st.Unlike, st.Like)(step), st.Vars{"id": liked})
		}},
		{name: "another's like", value: inTurn("false"), read: onPage("general", liked, "viewerHasLiked"), write: func(*st.Site, int) {}},
		{name: "readers", value: inTurn(enclosed, ""), read: onPage("closing", enclosed, "id"), write: func(on *st.Site, step int) {
			setReaders(admin.On(on), closing, inTurn("MEMBERS", "STAFF")(step))
		}},
		{name: "move", value: inTurn("general", ""), write: func(on *st.Site, step int) {
			admin.On(on).Ask(`mutation($id: ID!, $to: ID!) { moveArticle(articleId: $id, boardId: $to) { article { id } } }`, st.Vars{"id": moving, "to": inTurn(general, staff)(step)})
		}, read: func(on *st.Site, _ string) string {
			return member.On(on).Ask(`query($id: ID!) { article(id: $id) { board { slug } } }`, st.Vars{"id": moving}).Get("article.board.slug").Str
		}},
		{name: "ended sessions", value: count, write: func(on *st.Site, step int) {
			sessions[step-1].On(on).Ask(`mutation { signOut { __typename } }`, nil)
		}, read: func(on *st.Site, _ string) string {
			ended := 0
			for ended < steps && sessions[ended].On(on).Refusal(st.Unlike, about) == "UNAUTHENTICATED" {
				ended++
			}
			return count(ended)
		}},
		{name: "ban", value: inTurn("", "FORBIDDEN"), write: func(on *st.Site, step int) {
			admin.On(on).Ask(st.SetUserBanned, st.Vars{"id": suspect.ID, "banned": step%2 == 1})
		}, read: func(on *st.Site, _ string) string {
			return suspect.On(on).Refusal(st.Unlike, st.Vars{"id": article})
		}},
	}
}
