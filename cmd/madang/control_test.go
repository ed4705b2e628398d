package main

import (
	"database/sql"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/embedded"
)

// operate runs a command to its end.
func operate(t *testing.T, folder, input string, args ...string) (output string, exitCode int) {
	cmd := command(t, folder, args...)
	cmd.Stdin = strings.NewReader(input)
	printed, _ := cmd.CombinedOutput()
	return string(printed), cmd.ProcessState.ExitCode()
}

func TestVerifyAndRebuildWorkOnARunningAndAStoppedSite(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	running := serve(t, folder)
	running.post(running.signInAsAdmin(), "counted")
	db, err := sql.Open("sqlite", filepath.Join(folder, "madang-data", "article.db")+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	defer db.Close()

	repairs := func() {
		_, err := db.ExecContext(t.Context(), "UPDATE board_counts SET articles = 5")
		require.NoError(t, err)
		const difference = `^article count b_\w+: found 5, expected 1\n`
		for _, step := range []struct {
			command, output string
			exitCode        int
		}{
			{"verify", difference + `madang: found 1 difference, which madang rebuild repairs\n$`, 1},
			{"rebuild", difference + `(cached .*\n)?Repaired \d differences?\.\n$`, 0},
			{"verify", `^No differences\.\n$`, 0},
		} {
			output, exitCode := operate(t, folder, "", step.command)
			assert.Regexp(t, step.output, output)
			assert.Equal(t, step.exitCode, exitCode, output)
		}
	}
	repairs()
	// A killed site leaves the address of its control channel behind.
	require.NoError(t, running.Process.Kill())
	require.Error(t, running.Wait())
	repairs()
}

func TestPasswdResetsAPasswordAndEndsSessions(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	running := serve(t, folder)
	token := running.signInAsAdmin()
	signIn := func(password string) {
		running.ask("", `mutation { signIn(handle: "admin", password: "`+password+`") { token } }`)
	}
	refuses := func(handle, input, want string) {
		output, exitCode := operate(t, folder, input, "passwd", handle)
		assert.Regexp(t, `^madang: .*`+want+`.*\n$`, output)
		assert.Equal(t, 1, exitCode)
	}
	refuses("nobody", "long enough\n", `no user has the handle "nobody"`)
	refuses("admin", "short\n", "at least 8 characters")
	refuses("admin", "not text \xff\n", "the password")

	output, exitCode := operate(t, folder, "\uFEFF spaces stay \r\nignored\r\n", "passwd", "Admin")
	require.Zero(t, exitCode, output)
	assert.NotContains(t, output, "spaces")
	signIn(" spaces stay ")
	assert.JSONEq(t, `{"viewer":null}`, running.ask(token, `{ viewer { role } }`).Raw)

	running.stop()
	output, exitCode = operate(t, folder, "", "passwd", "admin")
	require.Zero(t, exitCode, output)
	running = serve(t, folder)
	signIn(regexp.MustCompile(`The new password is (\S+)`).FindStringSubmatch(output)[1])
}

func TestControlChannelNeedsItsToken(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	running, file := serve(t, folder), filepath.Join(folder, "madang-data", "control")
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	var holder embedded.Holder
	require.NoError(t, json.Unmarshal(text, &holder))
	require.Regexp(t, `^127\.0\.0\.1:`, holder.Address)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+holder.Address, strings.NewReader(`{}`))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusUnauthorized, response.StatusCode)

	running.stop()
	assert.NoFileExists(t, file)
}

func TestCommandsCreateNothingWhereThereIsNoSite(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, args := range []string{"verify", "rebuild", "passwd admin"} {
		output, exitCode := operate(t, folder, "", strings.Fields(args)...)
		assert.Equal(t, "madang: there is no site in madang-data\n", output)
		assert.Equal(t, 1, exitCode)
	}
	assert.NoDirExists(t, filepath.Join(folder, "madang-data"))
}
