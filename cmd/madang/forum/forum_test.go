package forum_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum"
	"madang/cmd/madang/forum/forumtest"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/imagetest"
	"madang/internal/text"
	"madang/internal/text/markdown"
	"madang/subgraphs/account"
	"madang/subgraphs/article"
	"madang/subgraphs/comment"
	"madang/subgraphs/follow"
	"madang/subgraphs/like"
	"madang/subgraphs/media"
)

func day(n int) time.Time { return time.Date(2015, time.January, n, 0, 0, 0, 0, time.UTC) }

func post(id string, at time.Time, body string) forum.Post {
	return forum.Post{Origin: forum.Origin{File: "posts", Line: 1}, ID: id, CreatedAt: at, Body: body}
}

func articleOf(id string, at time.Time, body string) forum.Article {
	return forum.Article{Post: post(id, at, body), Board: "b"}
}

// reply has its ID for a body.
func reply(id, parent string, at time.Time) forum.Comment {
	return forum.Comment{Post: post(id, at, id), Article: "a", Parent: parent}
}

func loadWith(t *testing.T, options forum.Options, rows ...forum.Row) forumtest.Loaded {
	site, err := forumtest.Load(t, func(_ context.Context, in *forum.Intake) error {
		for _, row := range append(rows, forum.Board{ID: "b", Name: "Board"}) {
			if err := in.Add(row, 1); err != nil {
				return err
			}
		}
		return nil
	}, options)
	require.NoError(t, err)
	return site
}

func load(t *testing.T, rows ...forum.Row) forumtest.Loaded {
	return loadWith(t, forum.Options{}, rows...)
}

func assertReports(t *testing.T, site forumtest.Loaded, findings map[string]int) {
	t.Helper()
	for start, rows := range findings {
		assert.Regexp(t, fmt.Sprintf(`\n%s.* \(%d\)\n`, start, rows), site.Report)
	}
	assert.Equal(t, len(findings), strings.Count(site.Report, "\n\n"), site.Report)
}

// outline has a dot for each level below the top.
func outline(site forumtest.Loaded) []string {
	return batch.Map(forumtest.All[*comment.Record](site), func(c *comment.Record) string {
		return strings.Repeat(".", c.Path.Depth()-1) + fmt.Sprintf("%.10s", c.Body)
	})
}

func TestOlderAccountKeepsAHandleOrAnAddressAndTheRestGetCloseOnes(t *testing.T) {
	t.Parallel()
	var rows []forum.Row
	for i, name := range []string{"Kim", "kim", "KIM", "kim_2", "Jean Dupont", "admin", "운영자", "x", "pаypal", "!!!", "", strings.Repeat("long", 10)} {
		rows = append(rows, forum.User{ID: strconv.Itoa(100 - i), Handle: name, CreatedAt: day(1 + i)})
	}
	site := load(t, append(rows,
		forum.User{ID: "2", Handle: "Admin", Role: viewer.Admin, DisplayName: "Boss", Email: "A@example.com", CreatedAt: day(21)},
		forum.User{ID: "3", Handle: "moderator", Role: viewer.Moderator, Email: "a@EXAMPLE.com", CreatedAt: day(22)},
		forum.User{ID: "4", Handle: "late", Email: "nowhere", PasswordHash: "hunter2", Bio: strings.Repeat("x", 501), CreatedAt: day(23)})...)

	users := forumtest.All[*account.UserRecord](site)
	assert.Equal(t, []string{
		"Kim ", "kim_3 kim", "KIM_4 KIM", "kim_2 ", "Jean_Dupont Jean Dupont", "admin_user admin", "운영자_user 운영자", "x_2 x", "p_ypal pаypal", "user !!!", "user_2 ",
		"longlonglonglonglonglo " + strings.Repeat("long", 10), "Admin_2 Boss", "moderator ", "late ", "admin ",
	}, batch.Map(users, func(u *account.UserRecord) string { return u.Handle + " " + u.DisplayName }))
	assert.Equal(t, []*account.EmailRecord{{User: users[12].ID, Address: "A@example.com"}}, forumtest.All[*account.EmailRecord](site))
	assertReports(t, site, map[string]int{"Handles": 11, "Mail addresses that an older": 1, "Mail addresses that are malformed": 1, "Password hashes": 1, "Names, bios": 1})
	assert.NotContains(t, site.Report, "hunter2")
}

func TestUndatedUserJoinedWithTheirFirstPost(t *testing.T) {
	t.Parallel()
	first, second := reply("1", "", day(2)), articleOf("a", day(3), "body")
	first.Author, second.Author = "u", "u"
	users := forumtest.All[*account.UserRecord](load(t, forum.User{ID: "u", Handle: "poster"}, forum.User{ID: "v", Handle: "reader"}, first, second))
	assert.Equal(t, []time.Time{day(2), forumtest.Now}, []time.Time{users[0].ID.Time(), users[1].ID.Time()})
}

func TestIDsAreInTheOrderOfTimesSince1990AndEveryTimeIsKept(t *testing.T) {
	t.Parallel()
	random, epoch := rand.New(rand.NewPCG(1, 2)), time.UnixMilli(1288834974657).UTC()
	earliest := time.Date(1990, time.January, 1, 0, 0, 0, 0, time.UTC)
	times := []time.Time{earliest, earliest, epoch.Add(-time.Millisecond), epoch, epoch.Add(24*time.Hour - time.Millisecond), epoch.Add(24 * time.Hour)}
	for range 1000 {
		at := earliest.Add(time.Duration(random.Int64N(35*365*24*3600e3)) * time.Millisecond)
		times = append(times, at, at, at.Add(time.Millisecond))
	}
	var rows []forum.Row
	for _, i := range random.Perm(len(times)) {
		rows = append(rows, articleOf(strconv.Itoa(i), times[i], "body"))
	}
	articles := forumtest.All[*article.Record](load(t, rows...))
	slices.SortFunc(articles, func(a, b *article.Record) int { return int(a.ID - b.ID) })
	slices.SortFunc(times, time.Time.Compare)
	assert.Equal(t, times, batch.Map(articles, func(a *article.Record) time.Time { return a.ID.TimeOr(a.CreatedAt) }))
	assert.Len(t, batch.Group(articles, func(a *article.Record) any { return a.ID }), len(times))
	assert.Positive(t, articles[0].ID)
}

func TestTimesAndCountsOutOfRangeAreMovedToItsEdge(t *testing.T) {
	t.Parallel()
	future, ancient := articleOf("1", forumtest.Now.Add(time.Hour), "body"), articleOf("2", time.Unix(0, 0), "nul\x00")
	future.Views, future.Likes, ancient.Author, ancient.AuthorName = -1, 1<<40, "nobody", "Guest"
	site := load(t, future, ancient)
	articles := forumtest.All[*article.Record](site)
	assert.Equal(t, []any{1990, "nul", "Guest", forumtest.Now}, []any{articles[0].CreatedAt.Year(), articles[0].Body, articles[0].AuthorName, articles[1].ID.Time()})
	assertReports(t, site, map[string]int{"Times in the future": 1, "Times before": 1, "Counts": 2, "Texts with": 1, "Posts whose author": 1})
}

func TestEveryCommentFindsAPlaceWhateverItsParentIs(t *testing.T) {
	t.Parallel()
	elsewhere, orphan, blank := reply("far", "", day(2)), reply("orphan", "", day(2)), reply("blank", "", day(2))
	elsewhere.Article, orphan.Article, blank.Body = "other", "missing", " \u200b\n"
	site := load(t, articleOf("a", day(1), "body"), articleOf("other", day(2), "body"), elsewhere, orphan, blank,
		reply("10", "top", day(5)), reply("9", "top", day(5)), reply("early", "top", day(2)), reply("top", "", day(3)),
		reply("lost", "missing", day(4)), reply("strayed", "far", day(5)), reply("bereft", "blank", day(6)), reply("self", "self", day(7)),
		reply("tail", "y", day(8)), reply("x", "z", day(9)), reply("y", "x", day(10)), reply("z", "y", day(11)))
	assert.Equal(t, []string{"top", ".early", ".9", ".10", "lost", "strayed", "bereft", "self", "x", ".y", "..tail", "..z", "far"}, outline(site))
	assertReports(t, site, map[string]int{"Comments whose parent": 3, "Comments in a loop": 2, "Comments whose article": 1, "Blank posts": 1})
}

func TestRepliesBelowLevel50SitThereInOrder(t *testing.T) {
	t.Parallel()
	rows := []forum.Row{articleOf("a", day(1), "body"), reply("1", "", day(2))}
	want := []string{"1"}
	for depth := 2; depth <= 60; depth++ {
		rows, want = append(rows, reply(strconv.Itoa(depth), strconv.Itoa(depth-1), day(1+depth))), append(want, strings.Repeat(".", min(depth, 50)-1)+strconv.Itoa(depth))
	}
	site := load(t, rows...)
	assert.Equal(t, want, outline(site))
	assertReports(t, site, map[string]int{"Replies deeper": 10})
}

func TestLongTextsLoseNothingAndWhatFollowsASecretIsSecret(t *testing.T) {
	t.Parallel()
	long, secret := articleOf("a", day(1), strings.Repeat("article ", 14_000)), reply("1", "", day(1))
	long.Title, secret.Body, secret.Hidden, secret.Likes = strings.Repeat("title ", 40)+"*end*", strings.Repeat("secret ", 8000), true, 2
	titled := articleOf("t", day(2), "")
	titled.Title = "Only a title"
	site := load(t, long, secret, reply("answer", "1", day(1)), titled, forum.User{ID: "u", Handle: "fan"}, forum.Like{User: "u", Comment: "1"})

	articles, comments := forumtest.All[*article.Record](site), forumtest.All[*comment.Record](site)
	require.Equal(t, []string{"article ar", "article ar", "secret sec", ".secret sec", ".answer"}, outline(site))
	all := []string{articles[0].Title}
	for _, body := range []string{articles[0].Body, comments[0].Body, comments[1].Body, comments[2].Body, comments[3].Body} {
		require.NoError(t, text.Body("body", body, markdown.MaxLength))
		all = append(all, markdown.Text(body))
	}
	assert.Equal(t, strings.Fields(long.Title+" "+long.Body+secret.Body), strings.Fields(strings.Join(all, " ")))
	assert.Equal(t, []bool{false, false, true, true, false}, batch.Map(comments, func(c *comment.Record) bool { return c.Marks.Hide() }))
	assert.Equal(t, comments[2].ID, forumtest.All[*like.CommentLikeRecord](site)[0].Comment)
	assert.Regexp(t, `Likes +3\n`, site.Report)
	assert.Equal(t, "Only a title", articles[1].Body)
	assertReports(t, site, map[string]int{"Bodies that are too long": 2, "Titles": 1, "Articles with a title": 1})
}

func TestHTMLThatIsNestedTooDeeplyKeepsItsWords(t *testing.T) {
	t.Parallel()
	tangled := articleOf("a", day(1), strings.Repeat("<div>", 2000)+"<script>x()</script>*some* words")
	tangled.Format = forum.HTML
	site := load(t, tangled)
	assert.Equal(t, "*some* words", markdown.Text(forumtest.All[*article.Record](site)[0].Body))
	assertReports(t, site, map[string]int{"Bodies whose HTML": 1})
}

func TestBoardsGetSlugsAndAnArticleWithNoBoardIsNotPublic(t *testing.T) {
	t.Parallel()
	rows := []forum.Row{
		forum.Board{ID: "1", Name: "자유"}, forum.Board{ID: "2", Name: "Café & Thé"}, forum.Board{ID: "3", Name: "Q", Slug: "Q_A"}, forum.Board{ID: "4", Name: "Q", Slug: "q-a"},
		forum.Article{Post: post("lost", day(1), "body"), Board: "gone"},
	}
	for i := range 22 {
		pinned := articleOf(strconv.Itoa(i), day(2+i), "body")
		pinned.Pinned, pinned.Hidden = true, i == 21
		rows = append(rows, pinned)
	}
	site := load(t, rows...)
	boards, articles := forumtest.All[*article.BoardRecord](site), forumtest.All[*article.Record](site)
	require.Equal(t, []string{"q-a", "board-1", "cafe-the", "q-a-2", "board", "unsorted"}, batch.Map(boards, func(b *article.BoardRecord) string { return b.Slug }))
	assert.Equal(t, []any{visibility.Staff, boards[5].ID}, []any{boards[5].Readers, articles[0].Board})
	require.Len(t, boards[4].Pins, 20)
	assert.Equal(t, articles[21].ID, boards[4].Pins[0].ID)
	assertReports(t, site, map[string]int{"Boards' slugs": 1, "Articles whose board": 1, "Pinned": 2})
}

func TestLikesFollowsAndAddressesThatLeadNowhereOrRepeatAreLeftOut(t *testing.T) {
	t.Parallel()
	older, newer := articleOf("a", day(1), "body"), articleOf("n", day(2), "body")
	older.OldURLs, newer.OldURLs = []string{"/v.php?a=1&b=2", "/?p=1"}, []string{"/v.php?b=2&a=1", "/a/1", "/", "%zz", "/v.php?a=%zz8", "/forum/#!/topic/9", "example.com/v.php?a=7", "/" + strings.Repeat("x", 1000)}
	var changes strings.Builder
	site := loadWith(t, forum.Options{Changes: &changes}, older, newer, forum.User{ID: "u", Handle: "ana"}, forum.User{ID: "v", Handle: "ben"},
		forum.Like{User: "u", Article: "a"}, forum.Like{User: "u", Article: "a"}, forum.Like{User: "w", Article: "a"}, forum.Like{User: "u", Article: "z"},
		forum.Like{User: "v", Article: "a", Comment: "z"},
		forum.Follow{Follower: "u", Followed: "v"}, forum.Follow{Follower: "u", Followed: "v"}, forum.Follow{Follower: "u", Followed: "u"}, forum.Follow{Follower: "u", Followed: "w"})
	assert.Len(t, forumtest.All[*like.Record](site), 1)
	assert.Len(t, forumtest.All[*follow.Record](site), 1)
	id := forumtest.All[*article.Record](site)[0].ID
	assert.Equal(t, []any{id, id}, batch.Map(forumtest.All[*article.OldAddressRecord](site), func(a *article.OldAddressRecord) any { return a.Article }))
	assertReports(t, site, map[string]int{"Likes that": 4, "Follows that": 3, "Old addresses": 8})
	assert.Equal(t, 15, strings.Count(changes.String(), "\n"))
}

func TestImagesInTheFolderBecomeTheirAuthorsUploadsAndNoOtherFileDoes(t *testing.T) {
	t.Parallel()
	photo := string(imagetest.Photo(40, 30))
	outside := forumtest.Files{"secret.jpg": photo, "site/data/사진 1.jpg": photo, "site/data/page.png": "<html>"}.Write(t)
	require.NoError(t, os.Symlink(filepath.Join(outside, "secret.jpg"), filepath.Join(outside, "site/link.jpg")))
	files, err := os.OpenRoot(filepath.Join(outside, "site"))
	require.NoError(t, err)
	defer files.Close()
	own := articleOf("a", day(1), `<img src="http://old.example/data/사진 1.jpg?v=1"><img src="../data/%EC%82%AC%EC%A7%84%201.jpg">`+
		`<img src="data:image/jpeg;base64,`+base64.StdEncoding.EncodeToString([]byte(photo))+`">`+
		`<img src="/data/page.png"><img src="../secret.jpg"><img src="/%2e%2e/secret.jpg"><img src="/link.jpg"><img src="/data"><img src="data:image/png;base64,AAAA">`)
	own.Format, own.Author = forum.HTML, "u"
	guests := reply("1", "", day(2))
	guests.Body = "![](</data/사진 1.jpg>)"
	site := loadWith(t, forum.Options{Files: files}, own, guests, forum.User{ID: "u", Handle: "ana"})

	images, posted := forumtest.All[*media.ImageRecord](site), forumtest.All[*article.Record](site)[0]
	require.Len(t, images, 3)
	assert.Equal(t, []upload.Name{upload.Name(images[0].Name), upload.Name(images[1].Name)}, upload.InBody(posted.Author, posted.Body))
	assert.Equal(t, 2, strings.Count(posted.Body, images[0].Name))
	assert.Equal(t, "![](/media/"+images[2].Name+")", forumtest.All[*comment.Record](site)[0].Body)
	assertReports(t, site, map[string]int{"Images that are not in": 4, "Images that cannot": 1, "Images inside": 1})
	assertReports(t, load(t, own, forum.User{ID: "u", Handle: "ana"}), map[string]int{"Images inside": 2})
}

func TestCutLeavesNoPartThatIsInvisible(t *testing.T) {
	t.Parallel()
	titled := articleOf("a", day(1), "")
	titled.Title = strings.Repeat("x", 200) + "\u200b"
	site := load(t, titled, forum.Board{ID: "1", Slug: "free", Name: strings.Repeat("\u200b", 120) + "Free"})
	assert.Equal(t, strings.Repeat("x", 200), forumtest.All[*article.Record](site)[0].Body)
	assert.Equal(t, "free", forumtest.All[*article.BoardRecord](site)[0].Name)
}
