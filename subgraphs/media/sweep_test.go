package media_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/internal/apitest"
)

func TestImageIsErasedADayAfterItsUploadOrItsLastUse(t *testing.T) {
	t.Parallel()
	s := start(t)
	member := s.member()
	never, dropped, hidden := s.upload(member), s.upload(member), s.upload(member)
	doomed, doomedMade := s.post(member.User, dropped)
	withheld, withheldMade := s.post(member.User, hidden)
	s.Deliver(doomedMade, withheldMade, s.articles.SetState(withheld, visibility.Hidden))

	s.Clock.Advance(23 * time.Hour)
	s.Deliver(s.deletePost(doomed))
	s.awaitSweep(never, dropped, hidden)
	s.Clock.Advance(23 * time.Hour)
	s.awaitSweep(dropped, hidden)
	s.Clock.Advance(time.Hour)
	s.awaitSweep(hidden)
}

func TestImageWhoseEventsWereLostIsNotErased(t *testing.T) {
	t.Parallel()
	s := start(t)
	member := s.member()
	inPost, avatar, logo := s.upload(member), s.upload(member), s.upload(member)
	s.post(s.member().User, s.upload(member)) // Someone else's post does not keep an image.
	for range call.MaxTexts + 5 {
		s.post(member.User)
	}
	s.post(member.User, inPost)
	s.change(func() { s.users[member.User].Avatar, s.logo = upload.At(avatar), upload.At(logo) })

	s.Clock.Advance(30 * day)
	s.awaitSweep(inPost, avatar, logo)
	for _, address := range []string{inPost, avatar, logo} {
		assert.Equal(t, "public, max-age=45, must-revalidate", s.get(guest, address).Header().Get("Cache-Control"))
	}
}

func TestNothingIsErasedWhileAnOwnerOfPostsIsDown(t *testing.T) {
	t.Parallel()
	s := start(t)
	member := s.member()
	used, unused := s.upload(member), s.upload(member)
	s.post(member.User, used)
	restore := s.byAuthor.Refuse()

	for range 2 {
		s.Clock.Advance(day)
		apitest.Eventually(t, func(t *assert.CollectT) { assert.NotEmpty(t, s.byAuthor.Requests()) })
	}
	s.assertStoreHas(used, unused)

	restore()
	s.Clock.Advance(time.Minute)
	s.awaitSweep(used)
}

func TestDeletedAccountsPostsKeepTheirImagesThoughNoEventOfTheirsHasCome(t *testing.T) {
	t.Parallel()
	s := start(t)
	leaver, other := s.member(), s.member()
	disowned, stillOwned, avatar, others := s.upload(leaver), s.upload(leaver), s.upload(leaver), s.upload(other)
	s.upload(leaver)
	s.change(func() { s.users[leaver.User].Avatar = upload.At(avatar) })
	s.Deliver(event.UserChanged.Event(0, event.UserChange{User: event.User{ID: leaver.User, Avatar: upload.At(avatar)}, Action: event.UserProfileSet}))
	first, _ := s.post(0, disowned, others)
	s.post(leaver.User, stillOwned)

	s.change(func() { delete(s.users, leaver.User) })
	s.Deliver(event.AccountDeleted.Event(0, event.Deletion{User: leaver.User}))
	s.awaitSweep(disowned, stillOwned, others)
	assert.Equal(t, 2, s.Rows("images WHERE uploader_id = 0"))
	assert.Equal(t, 2, s.Rows("usages"), "a post does not gain someone else's image by losing its author")

	s.Deliver(s.deletePost(first))
	s.awaitSweep(stillOwned, others)
}

func TestImageOfAPostThatWasDeletedBeforeItsEventCameIsNotServed(t *testing.T) {
	t.Parallel()
	s := start(t)
	member := s.member()
	address := s.upload(member)
	article, made := s.post(member.User, address)

	s.Deliver(s.deletePost(article))
	s.Deliver(made)
	assert.Equal(t, http.StatusNotFound, s.get(guest, address).Code)
}

func TestImageIsUnavailableWhileNobodyCanSayWhoSeesIt(t *testing.T) {
	t.Parallel()
	s := start(t)
	member := s.member()
	address := s.upload(member)
	_, made := s.post(member.User, address)
	s.Deliver(made)

	s.articles.Uncached.Refuse()
	assert.Equal(t, http.StatusOK, s.get(guest, address).Code)
	s.articles.Cached.Refuse()
	s.Clock.Advance(time.Minute)
	assert.Equal(t, []any{503, "OUTAGE"}, refusal(s.get(guest, address)))
}
