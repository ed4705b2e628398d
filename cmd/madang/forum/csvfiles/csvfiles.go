// Package csvfiles reads a forum from the CSV files that docs/moving-in.md describes.
package csvfiles

import (
	"context"
	"strings"
	"time"

	"madang/cmd/madang/forum"
	"madang/contract/viewer"
	"madang/contract/visibility"
)

// Backslashes says what a backslash in a file is.
type Backslashes string

// With Unknown, a file that could be either is refused.
const (
	Unknown Backslashes = ""
	// Escapes is the format of mysql --batch and of PostgreSQL's COPY: tabs between values, no quotes, and \n for a new line.
	Escapes Backslashes = "escapes"
	Text    Backslashes = "text"
)

// Options says what the files cannot say themselves.
type Options struct {
	// Encoding is one of the names that browsers know, or a Windows code page such as cp949.
	Encoding    string
	Backslashes Backslashes
	// Zone is that of a time which names none.
	Zone *time.Location
}

// file is one kind of file.
type file struct {
	name               string
	required, optional []string
	row                func(*record) forum.Row
}

var postColumns = []string{"author_id", "author_name", "format", "edited_at", "likes", "hidden"}

var files = []file{
	{"users.csv", []string{"id", "handle"}, []string{"display_name", "email", "password_hash", "role", "banned", "bio", "created_at"}, user},
	{"boards.csv", []string{"id", "name"}, []string{"slug", "description", "readers"}, board},
	{"articles.csv", []string{"id", "board_id", "body", "created_at"}, append([]string{"title", "views", "pinned", "locked", "old_url"}, postColumns...), article},
	{"comments.csv", []string{"id", "article_id", "body", "created_at"}, append([]string{"parent_id"}, postColumns...), comment},
	{"likes.csv", []string{"user_id"}, []string{"article_id", "comment_id"}, like},
	{"follows.csv", []string{"follower_id", "followed_id"}, nil, follow},
}

// requiredFiles is how many of the files a forum must have.
const requiredFiles = 3

// Reader reads the files in a folder.
func Reader(path string, options Options) forum.Reader {
	return func(_ context.Context, in *forum.Intake) error {
		savedAs, err := encodingOf(options.Encoding)
		if err != nil {
			return err
		}
		var names []string
		for _, kind := range files {
			names = append(names, kind.name)
		}
		folder, err := forum.OpenFolder(in, path, names[:requiredFiles], names[requiredFiles:])
		for i := 0; i < len(files) && err == nil; i++ {
			t := table{file: files[i], options: options, intake: in, decoder: newDecoder(options.Encoding, savedAs), mayBeEmpty: i >= requiredFiles}
			err = folder.Read(names[i], t.decoder, t.read)
		}
		return err
	}
}

var (
	roles     = choices[viewer.Role]{{"member", viewer.Member}, {"moderator", viewer.Moderator}, {"admin", viewer.Admin}}
	audiences = choices[visibility.Audience]{{"everyone", visibility.Everyone}, {"members", visibility.Members}, {"staff", visibility.Staff}}
	formats   = choices[forum.Format]{{"markdown", forum.Markdown}, {"html", forum.HTML}, {"text", forum.Text}}
)

func user(r *record) forum.Row {
	return forum.User{
		Origin: r.Origin, ID: r.ownID(), Handle: r.text("handle"), DisplayName: r.text("display_name"), Email: r.text("email"),
		PasswordHash: r.text("password_hash"), Role: roles.of(r, "role"), Banned: r.flag("banned"), Bio: r.text("bio"), CreatedAt: r.time("created_at"),
	}
}

func board(r *record) forum.Row {
	return forum.Board{
		Origin: r.Origin, ID: r.ownID(), Name: r.text("name"), Slug: r.text("slug"), Description: r.text("description"), Readers: audiences.of(r, "readers"),
	}
}

func post(r *record) forum.Post {
	r.require("created_at")
	return forum.Post{
		Origin: r.Origin, ID: r.ownID(), Author: r.id("author_id"), AuthorName: r.text("author_name"), Body: r.text("body"), Format: formats.of(r, "format"),
		CreatedAt: r.time("created_at"), EditedAt: r.time("edited_at"), Likes: r.count("likes"), Hidden: r.flag("hidden"),
	}
}

func article(r *record) forum.Row {
	a := forum.Article{Post: post(r), Board: r.id("board_id"), Title: r.text("title"), Views: r.count("views"), Pinned: r.flag("pinned"), Locked: r.flag("locked")}
	a.OldURLs = strings.FieldsFunc(r.value("old_url"), func(c rune) bool { return c == '\n' || c == '\r' })
	return a
}

func comment(r *record) forum.Row {
	return forum.Comment{Post: post(r), Article: r.id("article_id"), Parent: r.idUnlessZero("parent_id")}
}

func like(r *record) forum.Row {
	if r.columns["article_id"] == 0 && r.columns["comment_id"] == 0 {
		r.refuse("the file has neither the column article_id nor comment_id")
	}
	return forum.Like{Origin: r.Origin, User: r.id("user_id"), Article: r.id("article_id"), Comment: r.idUnlessZero("comment_id")}
}

func follow(r *record) forum.Row {
	return forum.Follow{Origin: r.Origin, Follower: r.id("follower_id"), Followed: r.id("followed_id")}
}
