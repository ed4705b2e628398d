package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/upload"
	st "madang/e2e/sitetest"
	"madang/graph"
	"madang/internal/ids"
	"madang/subgraphs/media"
)

const (
	setAvatarMutation   = `mutation($url: String) { updateProfile(input: {avatarUrl: $url}) { __typename } }`
	editCommentMutation = `mutation($input: UpdateCommentInput!) { updateComment(input: $input) { __typename } }`
)

func showing(address string) string { return "Look: ![a picture](" + address + ")" }

// audienceOf names those who get an image, once every event is handled and every cache that obeys the site has
// let go of it. "public" means that a shared cache may keep it.
func (s moderatedSite) audienceOf(address string) string {
	s.t.Helper()
	s.Settle()
	s.Clock.Advance(time.Minute - media.CacheFor)
	var served []string
	for i, by := range []*st.Client{s.Guest(), s.bob, s.ann, s.keeper} {
		reply := s.Download(by, address)
		assert.Equal(s.t, reply.Status, s.Download(by, address+string(upload.Thumbnail)).Status, "its thumbnail")
		if reply.Status != http.StatusOK {
			assert.Equal(s.t, http.StatusNotFound, reply.Status, reply.Text)
			continue
		}
		if strings.HasPrefix(reply.Header.Get("Cache-Control"), "public,") {
			assert.Zero(s.t, i, "guests do not get it, and yet it is public")
			return "public"
		}
		served = append(served, []string{"guest", "bob", "ann", "staff"}[i])
	}
	return strings.Join(served, " ")
}

// filesOf lists an image's files in the store.
func (s moderatedSite) filesOf(address string) []string {
	found, err := filepath.Glob(filepath.Join(s.Stores.Folder, "images", "*", string(upload.At(address))+"*"))
	require.NoError(s.t, err)
	return found
}

func (s moderatedSite) awaitErased(addresses ...string) {
	s.t.Helper()
	st.Eventually(s.t, func(t *assert.CollectT) {
		for _, address := range addresses {
			assert.Empty(t, s.filesOf(address), address)
		}
	})
}

func TestImageIsServedToThoseWhoSeeOneOfItsUses(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	assert.True(t, s.Guest().Ask(`{ site { takesUploads } }`, nil).Get("site.takesUploads").Bool())
	attached, inComment := s.Upload(s.ann), s.Upload(s.ann)
	assert.Equal(t, "guest bob ann staff", s.audienceOf(attached), "never used")

	input := st.Vars{"boardId": s.board, "body": "Attached", "attachments": []st.Vars{{"url": attached}}}
	article := s.ann.Ask(st.CreateArticle, st.Vars{"input": input}).Get("createArticle.article.id").Str
	comment := s.ann.Comment(article, "", showing(inComment))
	both := func() []string { return []string{s.audienceOf(attached), s.audienceOf(inComment)} }
	assert.Equal(t, []string{"public", "public"}, both())

	hide := s.hide(comment)
	assert.Equal(t, []string{"public", "ann staff"}, both())
	s.undo(hide)
	s.admin.Ask(moveArticle, st.Vars{"id": article, "to": s.staffBoard("staff")})
	assert.Equal(t, []string{"staff", "staff"}, both())

	s.bob.Post(s.board, showing(attached))
	assert.Equal(t, "staff", s.audienceOf(attached), "someone else's post is no use")
	second := s.ann.Post(s.board, showing(attached))
	assert.Equal(t, []string{"public", "staff"}, both())

	s.admin.Ask(st.DeleteArticle, st.Vars{"id": article})
	s.hide(second)
	assert.Equal(t, []string{"ann staff", ""}, both())

	s.Clock.Advance(24 * time.Hour)
	s.awaitErased(inComment)
	assert.Len(t, s.filesOf(attached), 3, "a hidden post still uses it")
	s.assertNothingToRepair()
}

func TestImageThatIsEditedOutStaysWithTheEarlierVersion(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	inArticle, inComment, added, unused := s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.ann)
	article := s.ann.Post(s.board, showing(inArticle))
	comment := s.ann.Comment(article, "", showing(inComment))
	s.ann.Ask(st.UpdateArticle, editOf(article, 1, "Nothing to see"))
	s.ann.Ask(editCommentMutation, editOf(comment, 1, showing(added)))
	s.Settle()

	s.Clock.Advance(25 * time.Hour)
	s.awaitErased(unused)
	assert.Equal(t, []string{"ann staff", "ann staff", "public"}, []string{s.audienceOf(inArticle), s.audienceOf(inComment), s.audienceOf(added)})

	s.ann.Ask(st.DeleteComment, st.Vars{"id": comment})
	assert.Empty(t, s.audienceOf(inComment))
	s.Clock.Advance(24 * time.Hour)
	s.awaitErased(inComment, added)
	assert.Len(t, s.filesOf(inArticle), 3)
}

func TestPurgeOfASpammerHidesOnlyTheirOwnImages(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	bobs, spam, avatar := s.Upload(s.bob), s.Upload(s.ann), s.Upload(s.ann)
	s.bob.Post(s.board, showing(bobs))
	s.ann.Post(s.board, showing(bobs)+showing(spam))
	s.ann.Ask(setAvatarMutation, st.Vars{"url": avatar})
	all := func() []string { return []string{s.audienceOf(bobs), s.audienceOf(spam), s.audienceOf(avatar)} }
	require.Equal(t, []string{"public", "public", "public"}, all())

	purge := s.purge(s.ann)
	assert.Equal(t, "BANNED", s.SendFile(s.Picture(), "Authorization: Bearer "+s.ann.Token).Body.Get("errors.0.extensions.reason").Str)
	unused := s.Upload(s.bob)
	s.Clock.Advance(25 * time.Hour)
	s.awaitErased(unused)
	assert.Equal(t, []string{"public", "ann staff", "ann staff"}, all())

	s.undo(purge)
	assert.Equal(t, []string{"public", "public", "public"}, all())
}

func TestReplacedAvatarAndLogoAreLetGo(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	avatars, logos := []string{s.Upload(s.ann), s.Upload(s.ann)}, []string{s.Upload(s.admin), s.Upload(s.admin)}
	for i := range 2 {
		s.ann.Ask(setAvatarMutation, st.Vars{"url": avatars[i]})
		s.admin.Ask(reviewMutation, st.Vars{"input": st.Vars{"logoUrl": logos[i]}})
	}
	assert.Equal(t, []string{"", ""}, []string{s.audienceOf(avatars[0]), s.audienceOf(logos[0])})

	s.Clock.Advance(25 * time.Hour)
	s.awaitErased(avatars[0], logos[0])
	assert.Equal(t, []string{"public", "public"}, []string{s.audienceOf(avatars[1]), s.audienceOf(logos[1])})
	shown := s.Guest().Ask(`{ user(handle: "ann") { avatarUrl } }`, nil).Get("user.avatarUrl").Str
	assert.Equal(t, http.StatusOK, s.Download(s.Guest(), shown).Status)
}

func TestUploadsHaveARateForEachMember(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--rate-limits=true", "--rate-uploads=2/1m")
	ann, bob := site.SignUp("ann"), site.SignUp("bob")
	assert.Equal(t, http.StatusUnauthorized, site.SendFile(site.Picture()).Status)
	assert.Equal(t, http.StatusUnsupportedMediaType, site.SendFile([]byte("<html>"), "Authorization: Bearer "+ann.Token).Status)
	site.Upload(ann)

	refused := site.SendFile(site.Picture(), "Authorization: Bearer "+ann.Token)
	assert.Equal(t, http.StatusTooManyRequests, refused.Status)
	assert.Equal(t, "TOO_OFTEN", refused.Body.Get("errors.0.extensions.reason").Str)
	site.Upload(bob)
	site.Clock.Advance(time.Minute)
	site.Upload(ann)
}

func TestPostsWithImagesAreWrittenAndReadWhileMediaIsDown(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	ann := site.SignUp("ann")
	address := site.Upload(ann)
	site.TakeDown("media")

	assert.Equal(t, address+string(upload.Thumbnail), postFields(site.Guest(), ann.Post(site.General(), showing(address)), "thumbnailUrl").Get("thumbnailUrl").Str)
	assert.Equal(t, http.StatusServiceUnavailable, site.Download(ann, address).Status)
}

func TestVerifyFindsWrongUsesAndMissingFiles(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	checks := &derivedSite{Site: s.Site, t: t}
	address, avatar := s.Upload(s.ann), s.Upload(s.ann)
	article, doomed := s.ann.Post(s.board, showing(address)), s.ann.Post(s.board, "Soon gone")
	comment := s.ann.Comment(article, "", showing(address))
	s.ann.Ask(setAvatarMutation, st.Vars{"url": avatar})
	s.ann.Ask(st.DeleteArticle, st.Vars{"id": doomed})
	s.assertNothingToRepair()

	s.Exec("media", "DELETE FROM usages")
	checks.rebuilds("images in use "+article, "images in use "+comment, "images in use "+s.ann.ID)
	assert.Equal(t, "public", s.audienceOf(address))

	gone := graph.ParseArticleID(doomed)
	name, place := string(upload.At(avatar)), ids.Prefixed("a", gone.Board, gone.ID)
	s.Exec("media", "INSERT INTO usages (id, name, place, earlier) VALUES (?, ?, ?, false)", name+place, name, place)
	checks.rebuilds("stored use of images " + doomed)

	file := s.filesOf(address)[0]
	require.NoError(t, os.Rename(file, file+".away"))
	checks.rebuilds("files of an image " + address)
	require.NoError(t, os.Rename(file+".away", file))
	assert.Equal(t, "public", s.audienceOf(address), "a rebuild deletes nothing")
	checks.rebuilds("files of an image " + address)
}
