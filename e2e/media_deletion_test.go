package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
	"madang/graph"
)

func TestAccountThatIsDeletedWithItsPostsLeavesNoImage(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	inArticle, inComment, avatar, unused, bobs := s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.bob)
	s.ann.Post(s.board, showing(inArticle)+showing(bobs))
	s.ann.Comment(s.bob.Post(s.board, showing(bobs)), "", showing(inComment))
	s.ann.Ask(setAvatarMutation, st.Vars{"url": avatar})

	s.ann.Ask(deleteAccount, st.Vars{"posts": true})

	s.awaitErased(inArticle, inComment, avatar, unused)
	st.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 1, s.Rows("media", "images")) })
	assert.Equal(t, "public", s.audienceOf(bobs))
	s.assertNothingToRepair()
}

func TestPostsThatOutliveTheirAuthorKeepTheirImages(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	inArticle, inComment, editedOut, avatar, secret := s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.ann), s.Upload(s.admin)
	s.admin.Post(s.staffBoard("staff"), showing(secret))
	article := s.ann.Post(s.board, showing(editedOut))
	s.ann.Ask(st.UpdateArticle, editOf(article, 1, showing(inArticle)+showing(secret)))
	comment := s.ann.Comment(article, "", showing(inComment))
	s.ann.Ask(setAvatarMutation, st.Vars{"url": avatar})

	s.ann.Ask(deleteAccount, st.Vars{"posts": false})

	s.awaitErased(editedOut, avatar)
	awaitDisowned := func() {
		st.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 2, s.Rows("media", "images WHERE uploader_id = 0")) })
	}
	awaitDisowned()
	s.assertNothingToRepair()

	// As if media had never heard of the deletion.
	s.Exec("media", "UPDATE images SET uploader_id = ?, due_at = NULL WHERE uploader_id = 0", graph.ParseUserID(s.ann.ID))
	(&derivedSite{Site: s.Site, t: t}).rebuilds("uploader of an image "+inArticle, "uploader of an image "+inComment)
	awaitDisowned()
	assert.Equal(t, []string{"public", "public", "staff"}, []string{s.audienceOf(inArticle), s.audienceOf(inComment), s.audienceOf(secret)})

	s.keeper.Ask(st.DeleteComment, st.Vars{"id": comment})
	s.awaitErased(inComment)
}
