package main

import (
	"encoding/csv"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum/forumtest"
	"madang/internal/text/markdown"
	"madang/subgraphs/account"
	"madang/subgraphs/article"
)

// scraps are what the texts of an old forum are made of.
var scraps = []string{
	"a", "Kim", "admin", "7", "첫눈", "\u1112\u1161\u11ab", "é", "e\u0301", "\u0301", "ß", "İ", "ﷺ", "Ⅷ", "\u0344", "\U0001d160", "😀", "👨‍👩‍👧", "Аa",
	" ", "\t", "\n", "\r", "\n\n", "\x00", "\x1b", "\u0085", "\u00a0", "\u200b", "\u202e", "\u3164", "\ufeff", "\ufffd",
	"_", "-", ".", "@", "*", "#", "%", "%00", "%ff", "?", "=", "&", "/", `\`, `"`, "'", "```\n", "> ",
	"<p>", "</p>", "<br>", "<b>", "<pre>", "<li>", "<script>", "<!--", "&nbsp;", "&#0;", "&#xD800;", "&#8203;", "&lt;",
	`<img src="">`, `<img src="data:,x">`, `<a href="%zz">`, "![](data:image/png;base64,AAAA)", "![](/a.jpg)",
}

// dirt draws values that a reader accepts, and leaves the loader to make the best of.
type dirt struct{ *rand.Rand }

func (d dirt) oneOf(values ...string) string { return values[d.IntN(len(values))] }

func (d dirt) few() (text string) {
	for range d.IntN(5) {
		text += d.oneOf(scraps...)
	}
	return text
}

// text has about limit characters one time in odds.
func (d dirt) text(limit, odds int) string {
	if d.IntN(odds) > 0 {
		return d.few()
	}
	run := d.oneOf(scraps...) + d.oneOf("", d.few())
	return d.few() + strings.Repeat(run, limit/len([]rune(run))+d.IntN(3)) + d.few()
}

// reference sometimes names a row that is not there.
func (d dirt) reference(rows int) string { return strconv.Itoa(d.IntN(rows + rows/4)) }

func (d dirt) time() string {
	return d.oneOf("1970-01-02", "1990-01-01", "2004-12-01 09:00:00", "2010-11-04T01:42:54.657Z", "2020-02-29 23:59:59.9999", "9999-12-31")
}

func (d dirt) flag() string { return d.oneOf("", "", "N", "Y") }

func (d dirt) count() string { return d.oneOf("", "0", "3", "-1", "4294967296") }

func (d dirt) post(users int) []string {
	return []string{
		d.reference(users), d.text(account.MaxDisplayName, 4), d.text(markdown.MaxLength, 40), d.oneOf("markdown", "html", "text"),
		d.time(), d.oneOf("", d.time()), d.count(), d.flag(),
	}
}

func dirtyForum(t *testing.T, seed uint64) forumtest.Files {
	const users, boards, articles, comments = 300, 60, 400, 400
	const post = "author_id,author_name,body,format,created_at,edited_at,likes,hidden"
	d := dirt{rand.New(rand.NewPCG(seed, 0))}
	table := func(header string, rows int, row func() []string) string {
		var text strings.Builder
		records := [][]string{strings.Split("id,"+header, ",")}
		for id := range rows {
			records = append(records, append([]string{strconv.Itoa(id + 1)}, row()...))
		}
		require.NoError(t, csv.NewWriter(&text).WriteAll(records))
		return text.String()
	}
	return forumtest.Files{
		"users.csv": table("handle,display_name,bio,email,password_hash,role,banned,created_at", users, func() []string {
			return []string{
				d.text(30, 4), d.oneOf("", d.text(account.MaxDisplayName, 2)), d.text(account.MaxBio, 2), d.text(64, 4) + d.oneOf("", "@example.com", "@"+d.few()+".com"),
				d.oneOf("", oldHash, d.few()), d.oneOf("", "moderator", "admin"), d.flag(), d.oneOf("", d.time()),
			}
		}),
		"boards.csv": table("name,slug,description,readers", boards, func() []string {
			return []string{d.text(article.MaxBoardName, 2), d.text(article.MaxSlug, 2), d.text(article.MaxBoardDescription, 2), d.oneOf("", "members", "staff")}
		}),
		"articles.csv": table(post+",board_id,title,views,pinned,locked,old_url", articles, func() []string {
			return append(d.post(users), d.reference(boards), d.text(article.MaxTitle, 2), d.count(), d.flag(), d.flag(), d.oneOf("/", "/?p=", "/old/", "")+d.text(500, 8))
		}),
		"comments.csv": table(post+",article_id,parent_id", comments, func() []string {
			return append(d.post(users), d.reference(10), d.reference(comments))
		}),
		"likes.csv": table("user_id,article_id,comment_id", 200, func() []string {
			return []string{d.reference(10), d.reference(10), d.oneOf("", d.reference(20))}
		}),
		"follows.csv": table("follower_id,followed_id", 50, func() []string { return []string{d.reference(8), d.reference(8)} }),
	}
}

// --check stops short of the subgraphs' own checks, so the loader must never make a record that they refuse.
func TestWhateverPassesTheCheckIsImported(t *testing.T) {
	t.Parallel()
	folder, flags := dirtyForum(t, 18).Write(t), forumFlagsOf(t)
	report, _, _ := strings.Cut(mustRun(t, "", flags, "import", "--from", "csv", folder, "--check"), "Nothing was written.")
	assert.Contains(t, mustRun(t, "", flags, "import", "--from", "csv", folder), report+"Imported.")
	mustRun(t, mustRun(t, "", flags, "export", "-"), forumFlagsOf(t), "import", "-")
}
