package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const asCommand = "RUN_AS_MADANG"

// TestMain lets the test binary stand in for the command, which saves building another.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func command(t *testing.T, folder string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute) // It only ends a process that is stuck.
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Dir, cmd.Env = folder, []string{asCommand + "=1", "MADANG_LISTEN=127.0.0.1:0"}
	return cmd
}

type server struct {
	*exec.Cmd
	t            *testing.T
	url, printed string
}

func serve(t *testing.T, folder string, flags ...string) *server {
	s := &server{Cmd: command(t, folder, append([]string{"serve"}, flags...)...), t: t}
	s.Stderr = t.Output()
	output, err := s.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() }) // The end of the test kills it, if nothing has before.
	for lines := bufio.NewScanner(output); s.url == "" && lines.Scan(); {
		s.printed += lines.Text() + "\n"
		s.url = regexp.MustCompile(`http://\S+/graphql`).FindString(lines.Text())
	}
	require.NotEmpty(t, s.url, s.printed)
	return s
}

func (s *server) ask(token, query string) gjson.Result {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url, strings.NewReader(`{"query":`+string(gjson.AppendJSONString(nil, query))+`}`))
	require.NoError(s.t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Empty(s.t, gjson.GetBytes(body, "errors").Raw)
	return gjson.GetBytes(body, "data")
}

func (s *server) signInAsAdmin() (token string) {
	password := regexp.MustCompile(`admin with the password (\S+)`).FindStringSubmatch(s.printed)
	require.NotNil(s.t, password, s.printed)
	return s.ask("", `mutation { signIn(handle: "admin", password: "`+password[1]+`") { token } }`).Get("signIn.token").Str
}

func (s *server) post(token, body string) {
	board := s.ask("", `{ board(slug: "general") { id } }`).Get("board.id").Str
	s.ask(token, `mutation { createArticle(input: {boardId: "`+board+`", body: "`+body+`"}) { article { id } } }`)
}

func TestServeKeepsItsDataThroughAKillAndStopsCleanly(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	first := serve(t, folder)
	token := first.signInAsAdmin()
	first.post(token, "kept")
	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())

	second := serve(t, folder)
	assert.NotContains(t, second.printed, "password")
	assert.JSONEq(t, `{"viewer":{"role":"ADMIN"},"board":{"articleCount":1,"articles":{"nodes":[{"body":"kept"}]}}}`,
		second.ask(token, `{ viewer { role } board(slug: "general") { articleCount articles { nodes { body } } } }`).Raw)
	second.stop()
}

func TestFailureToStartIsOneClearLine(t *testing.T) {
	t.Parallel()
	held := t.TempDir()
	taken := strings.Split(serve(t, held).url, "/")[2]
	silent := hangUpOnEveryone(t)
	damaged := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(damaged, "account.db"), []byte(strings.Repeat("not a database", 100)), 0o600))

	for flags, want := range map[string]string{
		"--colour":                 "unknown flag --colour",
		"--time-zone Mars/Olympus": `"Mars/Olympus" is not an IANA time zone`,
		"--namespace a.b":          "--namespace must be",
		"--admin-password short":   "--admin-password must be at least 8 characters",
		"--listen " + taken:        "address already in use",
		"--data " + filepath.Join(held, "madang-data"):                               "is in use by another process",
		"--data " + damaged:                                                          "account.db",
		"--mysql mysql://root:hunter2@" + silent:                                     "--mysql must look like",
		"--mysql root:hunter2@tcp(" + silent + ")/":                                  "cannot use the MySQL database",
		"--redis redis://:hunter2@" + silent:                                         "cannot use Redis",
		"--redis redis://:hunter2@[":                                                 "the URL is malformed",
		"like gateway --redis redis://" + silent:                                     "separate services cannot share an embedded store: set --mysql and --nats",
		"gateway --redis redis://" + silent:                                          "separate services must share a secret",
		"gateway --redis redis://" + silent + " --secret " + strings.Repeat("s", 32): "--peers must say where read, account,",
		"likes":                               `there is no service "likes"`,
		"--peers like=localhost":              `"localhost" is not a URL`,
		"--mysql-for root:hunter2@/?tls=true": "--mysql-for takes NAME=VALUE",
		"--mysql-connections 0":               "--mysql-connections must be from 1",
		"--tls-ca nowhere.pem":                "--tls-ca: open nowhere.pem",
		"--nats nats://me:hunter2@" + silent:  "cannot use NATS",
	} {
		cmd := command(t, t.TempDir(), append([]string{"serve"}, strings.Fields(flags)...)...)
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, 1, cmd.ProcessState.ExitCode(), flags)
		assert.Regexp(t, `^madang: .*`+regexp.QuoteMeta(want)+`.*\n$`, string(output), flags)
		assert.NotContains(t, string(output), "hunter2", flags)
	}
}

// hangUpOnEveryone returns the address of a server that is no use.
func hangUpOnEveryone(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().String()
}
