package stackexchange_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum"
	"madang/cmd/madang/forum/forumtest"
	"madang/cmd/madang/forum/stackexchange"
	"madang/internal/batch"
	"madang/subgraphs/account"
	"madang/subgraphs/article"
	"madang/subgraphs/comment"
	"madang/subgraphs/like"
	"madang/subgraphs/view"
)

func file(root string, rows ...string) string {
	return "\ufeff<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n<" + root + ">\r\n  <row " + strings.Join(rows, " />\r\n  <row ") + " />\r\n</" + root + ">"
}

var dump = forumtest.Files{
	"Users.xml": file("users", `Id="5" DisplayName="Ana B." CreationDate="2009-01-01T00:00:00.000" AboutMe="&lt;p&gt;I like &lt;b&gt;tea&lt;/b&gt;&lt;/p&gt;"`),
	"Posts.xml": file("posts",
		`Id="2" PostTypeId="2" ParentId="1" CreationDate="2012-01-03T00:00:00.000" OwnerDisplayName="gone" Body="&lt;p&gt;An &lt;em&gt;answer&lt;/em&gt;&lt;/p&gt;"`,
		`Id="1" PostTypeId="1" CreationDate="2012-01-01T10:20:30.456" LastEditDate="2012-02-01T00:00:00.000" OwnerUserId="5" ViewCount="42" Title="A &amp; B?" Body="old"`,
		`Id="3" PostTypeId="5" CreationDate="2012-01-03T00:00:00.000" Body="about a tag"`),
	"PostHistory.xml": file("posthistory",
		`Id="3" PostId="1" PostHistoryTypeId="5" CreationDate="2012-02-01T00:00:00.000" Text="**last**&#xA;&#x1B;"`,
		`Id="1" PostId="1" PostHistoryTypeId="2" CreationDate="2012-01-01T10:20:30.456" Text="first"`,
		`Id="5" PostId="2" PostHistoryTypeId="2" CreationDate="2012-01-03T00:00:00.000" Text="An &lt;em&gt;answer&lt;/em&gt;"`,
		`Id="4" PostId="1" PostHistoryTypeId="4" CreationDate="2012-03-01T00:00:00.000" Text="a title"`),
	"Comments.xml": file("comments",
		`Id="1" PostId="2" Score="3" UserId="5" CreationDate="2012-01-04T00:00:00.000" Text="on the answer"`,
		`Id="2" PostId="1" Score="0" UserDisplayName="left" CreationDate="2012-01-02T00:00:00.000" Text="on the question"`),
	"Votes.xml": file("votes", `Id="1" PostId="1" VoteTypeId="2"`, `Id="2" PostId="1" VoteTypeId="2"`, `Id="3" PostId="1" VoteTypeId="3"`, `Id="4" PostId="2" VoteTypeId="2"`),
}

func load(t *testing.T, files forumtest.Files) (forumtest.Loaded, error) {
	return forumtest.Load(t, stackexchange.Reader(files.Write(t)), forum.Options{})
}

func TestDumpBecomesThreads(t *testing.T) {
	t.Parallel()
	site, err := load(t, dump)
	require.NoError(t, err)
	ana, question := forumtest.All[*account.UserRecord](site)[0], forumtest.All[*article.Record](site)[0]
	assert.Equal(t, []any{"Ana_B", "Ana B.", "I like tea", 2009}, []any{ana.Handle, ana.DisplayName, ana.Bio, ana.CreatedAt.Year()})
	assert.Equal(t, []any{"A & B?", "**last**\n\x1b", ana.ID, time.Date(2012, 1, 1, 10, 20, 30, 456e6, time.UTC), time.February},
		[]any{question.Title, question.Body, question.Author, question.ID.Time(), question.EditedAt.Month()})
	assert.Equal(t, 42, forumtest.All[*view.Record](site)[0].Count)
	assert.Equal(t, [][]any{{1, "on the question", "left"}, {1, "An *answer*", "gone"}, {2, "on the answer", ""}},
		batch.Map(forumtest.All[*comment.Record](site), func(c *comment.Record) []any { return []any{c.Path.Depth(), c.Body, c.AuthorName} }))
	assert.Equal(t, []int{2, 1, 3}, batch.Map(forumtest.All[*like.ImportedRecord](site), func(l *like.ImportedRecord) int { return l.Count }))
	assert.Equal(t, []string{"/q/1/%2A", "/questions/1/%2A"},
		batch.Map(forumtest.All[*article.OldAddressRecord](site), func(a *article.OldAddressRecord) string { return a.Address }))
	assert.Contains(t, site.Report, "left out (1)\n  Posts.xml, line 5\n")
}

func TestBrokenDumpIsRefused(t *testing.T) {
	t.Parallel()
	posts := dump["Posts.xml"]
	for want, broken := range map[string]string{
		"Posts.xml, line 5: the file is cut short":             posts[:len(posts)-30],
		"Posts.xml, line 6: the file is cut short":             strings.TrimSuffix(posts, "</posts>"),
		`Posts.xml, line 4: viewcount is "many"`:               strings.Replace(posts, `"42"`, `"many"`, 1),
		`Posts.xml, line 3: creationdate is "yesterday"`:       strings.Replace(posts, "2012-01-03T00:00:00.000", "yesterday", 1),
		"Posts.xml, line 4: the text is not UTF-8":             strings.Replace(posts, "B?", "\xe9", 1),
		`Posts.xml, line 5: the ID "1" is also that of line 4`: strings.Replace(posts, `Id="3" PostTypeId="5"`, `Id="1" PostTypeId="1"`, 1),
	} {
		files := maps.Clone(dump)
		files["Posts.xml"] = broken
		_, err := load(t, files)
		assert.ErrorContains(t, err, want)
	}
}
