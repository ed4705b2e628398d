package account_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

const (
	siteFields = `name description language rules rulesHtml privacyPolicy privacyPolicyHtml signUp signUpQuestion signUpAnswers reviewNewMembers reviewWords`
	readSite   = `{ site { ` + siteFields + ` } }`
	updateSite = `mutation($input: UpdateSiteInput!) { updateSite(input: $input) { site { ` + siteFields + ` } } }`
)

func (s session) choose(input vars) string {
	return s.Ask(updateSite, vars{"input": input}).Get("updateSite.site").Raw
}

func TestSettingsAreKeptClearedAndShownOnlyInPartToMembers(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, member := a.signIn("admin"), a.signUp("member")
	const defaults = `{"name": "Flagged", "description": null, "language": "en", "rules": null, "rulesHtml": null, "privacyPolicy": null,
		"privacyPolicyHtml": null, "signUp": "OPEN", "signUpQuestion": null, "signUpAnswers": [], "reviewNewMembers": false, "reviewWords": []}`
	assert.JSONEq(t, defaults, admin.Ask(readSite, nil).Get("site").Raw)

	admin.choose(vars{"name": " 마당 ", "description": "<b>Ours</b>", "language": "PT-br", "rules": "*Be* kind", "privacyPolicy": "None"})
	changed := admin.choose(vars{"signUp": "INVITE", "signUpQuestion": "Why?", "signUpAnswers": []string{"So"}, "reviewNewMembers": true, "reviewWords": []string{"spam"}})

	const public = `{"name": "마당", "description": "<b>Ours</b>", "language": "pt-BR", "rules": "*Be* kind", "rulesHtml": "<p><em>Be</em> kind</p>\n",
		"privacyPolicy": "None", "privacyPolicyHtml": "<p>None</p>\n", "signUp": "INVITE", "signUpQuestion": "Why?", `
	assert.JSONEq(t, public+`"signUpAnswers": ["So"], "reviewNewMembers": true, "reviewWords": ["spam"]}`, changed)
	assert.JSONEq(t, changed, admin.Ask(readSite, nil).Get("site").Raw)
	a.Restart()
	for _, reader := range []*apitest.Client{member.Client, a.Guest().Client} {
		assert.JSONEq(t, public+`"signUpAnswers": null, "reviewNewMembers": null, "reviewWords": null}`, reader.Ask(readSite, nil).Get("site").Raw)
	}

	assert.JSONEq(t, defaults, admin.choose(vars{
		"name": nil, "description": " ", "language": nil, "rules": nil, "privacyPolicy": "\n", "signUp": "OPEN",
		"signUpQuestion": nil, "signUpAnswers": nil, "reviewNewMembers": false, "reviewWords": []string{},
	}))
}

func TestBadSettingChangesNothing(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	before := admin.choose(vars{"signUpQuestion": "Why?", "signUpAnswers": []string{"So"}})
	hosttest.AssertRefused(t, admin.Client, updateSite, vars{"description": "changed"}, map[string][]any{
		"name":             {hosttest.Long(101), hosttest.Nul},
		"language":         {"not a tag", "und"},
		"rules":            {hosttest.Long(50_001), hosttest.Nul},
		"signUp":           {nil},
		"reviewNewMembers": {nil},
		"signUpAnswers":    {nil, []string{hosttest.Blank}, slices.Repeat([]string{"a"}, 21)},
		"reviewWords":      {[]string{hosttest.Blank}, []string{hosttest.Long(101)}, slices.Repeat([]string{"a"}, 1001)},
	})
	assert.JSONEq(t, before, admin.Ask(readSite, nil).Get("site").Raw)
}

func TestFirstChangesOfSettingsThatRaceAreAllKept(t *testing.T) {
	t.Parallel()
	admin := start(t).signIn("admin")
	fields := []string{"name", "description", "rules", "privacyPolicy"}
	apitest.Together(len(fields), func(i int) { admin.choose(vars{fields[i]: "set"}) })
	assert.Equal(t, `["set","set","set","set"]`, admin.Ask(readSite, nil).Get("site.[name,description,rules,privacyPolicy]").Raw)
}

func TestSiteIsStillDescribedWhileItsTableCannotBeRead(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.signIn("admin").choose(vars{"name": "Ours"})
	a.Restart()
	a.Exec("ALTER TABLE sites RENAME TO gone")
	assert.Equal(t, "Ours", a.Guest().Ask(readSite, nil).Get("site.name").Str)
	assert.NotEmpty(t, a.Guest().Refusal(signUp, newUser("ann")), "a sign-up never goes by an old policy")
}
