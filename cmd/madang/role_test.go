package main

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/teststores"
)

func (s *server) join(handle, more string) (token, id string) {
	session := s.ask("", `mutation { signUp(input: {handle: "`+handle+`", password: "long enough", `+more+`}) { token user { id } } }`).Get("signUp")
	return session.Get("token").Str, session.Get("user.id").Str
}

func TestRoleWorksOnARunningAndAStoppedSite(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	running := serve(t, folder)
	ann, _ := running.join("ann", "")
	role := func(handle, role, want string, wantExit int) {
		output, exitCode := operate(t, folder, "", "role", handle, role)
		assert.Contains(t, output, want)
		assert.Equal(t, wantExit, exitCode, output)
	}
	role("nobody", "admin", `no user has the handle "nobody"`, 1)
	role("ann", "owner", "must be MEMBER, MODERATOR or ADMIN", 1)
	role("admin", "member", "the last admin cannot be demoted", 1)
	role("ANN", "moderator", "The role of ANN is now MODERATOR.", 0)
	running.ask(ann, `mutation { createInvite { code } }`)

	running.stop()
	role("ann", "ADMIN", "is now ADMIN", 0)
	assert.Equal(t, "ADMIN", serve(t, folder).ask(ann, `{ viewer { role } }`).Get("viewer.role").Str)
}

func TestRebuildRestoresABanThatAUsersRowHasLost(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	running := serve(t, folder)
	admin := running.signInAsAdmin()
	_, troll := running.join("troll", "")
	running.ask(admin, `mutation { setUserBanned(userId: "`+troll+`", banned: true) { __typename } }`)
	db, err := sql.Open("sqlite", filepath.Join(folder, "madang-data", "account.db")+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "UPDATE users SET banned = false")
	require.NoError(t, err)

	output, _ := operate(t, folder, "", "verify")
	assert.Contains(t, output, "summary of bans "+troll)
	output, exitCode := operate(t, folder, "", "rebuild")
	require.Zero(t, exitCode, output)
	assert.True(t, running.ask(admin, `{ user(handle: "troll") { banned } }`).Get("user.banned").Bool())
}

func TestArchiveCarriesBansProbationSettingsAndInvites(t *testing.T) {
	t.Parallel()
	flags := storeFlags(teststores.New(t))
	site := serve(t, t.TempDir(), flags...)
	admin := site.signInAsAdmin()
	site.ask(admin, `mutation { updateSite(input: {name: "Ours", description: "d", language: "ko", rules: "  r", privacyPolicy: "p", signUp: INVITE,
		signUpQuestion: "q", signUpAnswers: ["a"], reviewNewMembers: true, reviewWords: ["<w>"]}) { __typename } }`)
	invited := `answer: "a", invite: "` + site.ask(admin, `mutation { createInvite(uses: 5) { code } }`).Get("createInvite.code").Str + `"`
	_, purged := site.join("purged", invited)
	_, lifted := site.join("lifted", invited)
	site.ask(admin, `mutation {
		banUser(input: {userId: "`+purged+`", reason: "spam", until: "2070-01-02T03:04:05.678Z", hidePosts: true}) { __typename }
		ban: setUserBanned(userId: "`+lifted+`", banned: true) { __typename }
		lift: setUserBanned(userId: "`+lifted+`", banned: false) { __typename } }`)
	const everything = `{
		site { name description language rules privacyPolicy signUp signUpQuestion signUpAnswers reviewNewMembers reviewWords }
		invites { code usesLeft expiresAt createdBy { id } } users { nodes { handle banned ban { reason until } } } }`
	want := site.ask(admin, everything).Raw
	require.Contains(t, want, "2070-01-02T03:04:05.678Z")
	site.stop()
	accountRecords := func(flags []string) (archive string, lines []string) {
		archive = mustRun(t, "", flags, "export", "-")
		for line := range strings.Lines(archive) {
			for _, kind := range []string{"user", "ban", "invite", "site"} {
				if strings.HasPrefix(line, `{"type":"`+kind+`"`) {
					lines = append(lines, line)
				}
			}
		}
		return archive, lines
	}
	archive, exported := accountRecords(flags)
	for _, field := range []string{`"onProbation":true`, `"hidesProfile":true`, `"stoppedAt"`} {
		assert.Contains(t, strings.Join(exported, ""), field)
	}

	elsewhere := storeFlags(teststores.New(t))
	mustRun(t, archive, elsewhere, "import", "-")

	_, again := accountRecords(elsewhere)
	assert.Equal(t, exported, again)
	assert.JSONEq(t, want, serve(t, t.TempDir(), elsewhere...).ask(admin, everything).Raw)
}
