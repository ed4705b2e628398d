// Package stackexchange reads a site's data dump. Questions become articles. Answers and a question's comments become
// top-level comments, and an answer's comments its replies.
package stackexchange

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"madang/cmd/madang/forum"
	"madang/cmd/madang/forum/markup"
	"madang/cmd/madang/forum/scratch"
)

const board = "questions"

// The dump's codes.
const (
	question, answer = "1", "2"
	upVote           = "2"
)

// bodyChanges is the kinds of history that hold a post's Markdown: the first, an edit and a rollback.
var bodyChanges = []string{"2", "5", "8"}

const (
	otherPost   forum.Finding = "Posts that are neither questions nor answers, such as tags' descriptions: left out"
	mixedMarkup forum.Finding = "Posts whose Markdown uses HTML, which would show as tags: converted from their HTML"
)

// A post's Markdown and votes are in other files, and a comment names its answer but not its question.
const schema = `
	CREATE TABLE bodies (post INTEGER PRIMARY KEY, at, revision, markdown);
	CREATE TABLE votes (post INTEGER PRIMARY KEY, count);
	CREATE TABLE answers (post INTEGER PRIMARY KEY, question);`

type dump struct {
	*forum.Intake
	db *scratch.DB
}

// Reader reads the dump in a folder.
func Reader(path string) forum.Reader {
	return func(ctx context.Context, in *forum.Intake) (err error) {
		folder, err := forum.OpenFolder(in, path, []string{"Users.xml", "Votes.xml", "Posts.xml", "Comments.xml"}, []string{"PostHistory.xml"})
		if err != nil {
			return err
		}
		d := dump{Intake: in}
		if d.db, err = scratch.Open(ctx, schema); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.db.Close()) }()
		for _, file := range []struct {
			name  string
			visit func(*row) error
		}{
			{"Users.xml", d.user}, {"Votes.xml", d.vote}, {"PostHistory.xml", d.change}, {"Posts.xml", d.post}, {"Comments.xml", d.comment},
		} {
			err := folder.Read(file.name, transform.Nop, func(name string, text io.Reader) error {
				return eachRow(name, text, func(r *row) error { return cmp.Or(ctx.Err(), file.visit(r)) })
			})
			if err != nil {
				return err
			}
		}
		return in.Add(forum.Board{ID: board, Slug: board, Name: "Questions"}, 0)
	}
}

func (d dump) user(r *row) error {
	return d.Add(forum.User{
		Origin: r.Origin, ID: r.text("id"), Handle: r.text("displayname"), Bio: markup.WordsOf(r.text("aboutme")), CreatedAt: r.time("creationdate"),
	}, r.bytes)
}

func (d dump) vote(r *row) error {
	if r.text("votetypeid") != upVote {
		return nil
	}
	return d.db.Exec(`INSERT INTO votes VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1`, r.number("postid"))
}

func (d dump) change(r *row) error {
	if !slices.Contains(bodyChanges, r.text("posthistorytypeid")) || r.text("text") == "" {
		return nil
	}
	return d.db.Exec(`
		INSERT INTO bodies VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET (at, revision, markdown) = (excluded.at, excluded.revision, excluded.markdown)
		WHERE (excluded.at, excluded.revision) > (at, revision)`,
		r.number("postid"), r.time("creationdate").UnixMilli(), r.number("id"), r.text("text"))
}

func (d dump) post(r *row) error {
	kind, number := r.text("posttypeid"), r.number("id")
	if kind != question && kind != answer {
		d.Note(otherPost, r.Origin, "")
		return nil
	}
	p := forum.Post{
		Origin: r.Origin, ID: r.text("id"), Author: r.text("owneruserid"), AuthorName: r.text("ownerdisplayname"), Body: r.text("body"), Format: forum.HTML,
		CreatedAt: r.time("creationdate"), EditedAt: r.time("lasteditdate"), Hidden: r.text("deletiondate") != "",
	}
	var markdown string
	hasMarkdown, badBody := d.db.Get(`SELECT markdown FROM bodies WHERE post = ?`, []any{number}, &markdown)
	_, badVotes := d.db.Get(`SELECT count FROM votes WHERE post = ?`, []any{number}, &p.Likes)
	if err := cmp.Or(badBody, badVotes); err != nil {
		return err
	}
	if hasMarkdown && usesHTML(markdown, p.Body) {
		d.Note(mixedMarkup, r.Origin, "")
	} else if hasMarkdown {
		p.Body, p.Format = markdown, forum.Markdown
	}
	if kind == question {
		return d.Add(forum.Article{
			Post: p, Board: board, Title: r.text("title"), Views: r.number("viewcount"), OldURLs: []string{"/questions/" + p.ID + "/*", "/q/" + p.ID + "/*"},
		}, r.bytes)
	}
	// A repeated ID is the loader's to refuse.
	if err := d.db.Exec(`INSERT OR IGNORE INTO answers VALUES (?, ?)`, number, r.text("parentid")); err != nil {
		return err
	}
	return d.Add(forum.Comment{Post: p, Article: r.text("parentid")}, r.bytes)
}

// allowedTag matches the HTML that Stack Exchange allows in Markdown.
var allowedTag = regexp.MustCompile(`<(!--|(?:a|b|blockquote|br|code|del|em|h[1-6]|hr|i|img|kbd|li|ol|p|pre|s|strike|strong|sub|sup|ul)[\s/>])`)

// usesHTML passes over a tag that the rendered post shows as text, as in code.
func usesHTML(markdown, rendered string) bool {
	return slices.ContainsFunc(allowedTag.FindAllStringSubmatch(markdown, -1), func(tag []string) bool {
		return !strings.Contains(rendered, "&lt;"+strings.ReplaceAll(tag[1], ">", "&gt;"))
	})
}

func (d dump) comment(r *row) error {
	c := forum.Comment{Article: r.text("postid"), Post: forum.Post{
		// Answers are comments too, and are numbered apart.
		Origin: r.Origin, ID: "comment " + r.text("id"), Author: r.text("userid"), AuthorName: r.text("userdisplayname"), Body: r.text("text"),
		CreatedAt: r.time("creationdate"), Likes: r.number("score"),
	}}
	isOnAnswer, err := d.db.Get(`SELECT question FROM answers WHERE post = ?`, []any{r.number("postid")}, &c.Article)
	if err != nil {
		return err
	}
	if isOnAnswer {
		c.Parent = r.text("postid")
	}
	return d.Add(c, r.bytes)
}
