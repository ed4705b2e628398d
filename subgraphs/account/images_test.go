package account_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/subgraphs/internal/hosttest"
)

func (s session) upload() upload.Name { return upload.New(s.user(), 640, 480, "image/png") }

func TestAvatarIsOnesOwnUploadAndIsHiddenWithTheProfile(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, ann := a.signIn("admin"), a.signUp("ann")
	name := ann.upload()
	set := func(address any) vars { return vars{"input": vars{"avatarUrl": address}} }
	const query, avatar = `{ user(handle: "ann") { avatarUrl } }`, "user.avatarUrl"

	for _, address := range []string{admin.upload().URL(upload.Full), "https://example.com/a.png", "/media/a.png"} {
		assert.Equal(t, "BAD_URL avatarUrl", ann.Reason(updateProfile, set(address)))
	}
	for _, input := range []vars{set(name.URL(upload.Full)), {"input": vars{"bio": "kept"}}, set(name.URL(upload.Avatar))} {
		hosttest.Published(a.Host, event.UserChanged)
		ann.Ask(updateProfile, input)
		assert.Equal(t, name, a.onlyChange(t).Avatar)
		assert.Equal(t, name.URL(upload.Avatar), a.Guest().Ask(query, nil).Get(avatar).Str)
	}

	purge := a.banOf(ann, "spam", 0)
	purge.HidesProfile = true
	a.order(purge)
	assert.Nil(t, a.Guest().Ask(query, nil).Get(avatar).Value())
	assert.Equal(t, name.URL(upload.Avatar), admin.Ask(query, nil).Get(avatar).Str)

	a.order(undo(purge))
	ann.Ask(updateProfile, set(nil))
	assert.Nil(t, ann.Ask(query, nil).Get(avatar).Value())
}

func TestLogoIsAnAdminsOwnUploadWhichAnotherMayKeep(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, other := a.signIn("admin"), a.signUp("other")
	admin.Ask(`mutation($id: ID!) { setUserRole(userId: $id, role: ADMIN) { __typename } }`, vars{"id": other.id})
	const setLogo = `mutation($url: String) { updateSite(input: {logoUrl: $url}) { site { logoUrl } } }`
	name := admin.upload()
	logo := vars{"url": name.URL(upload.Full)}

	assert.Equal(t, "BAD_URL logoUrl", other.Reason(setLogo, logo))
	admin.Ask(setLogo, logo)
	other.Ask(setLogo, logo)
	assert.Equal(t, []event.LogoChange{{Logo: name}}, hosttest.Published(a.Host, event.LogoChanged))
	assert.Equal(t, name, hosttest.Call(a.Host, call.Logo, struct{}{}))
	assert.Equal(t, logo["url"], a.Guest().Ask(`{ site { logoUrl } }`, nil).Get("site.logoUrl").Str)

	assert.Nil(t, other.Ask(setLogo, vars{"url": nil}).Get("updateSite.site.logoUrl").Value())
	assert.Equal(t, []event.LogoChange{{}}, hosttest.Published(a.Host, event.LogoChanged))
}
