package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

func TestArchiveCarriesImagesToAnotherStore(t *testing.T) {
	t.Parallel()
	from := t.TempDir()
	flags := []string{"--data", from}
	first := serve(t, t.TempDir(), flags...)
	front := st.Visit(t, strings.TrimSuffix(first.url, "/graphql"))
	admin := front.Guest()
	admin.Token = first.signInAsAdmin()
	public, private := front.Upload(admin), front.Upload(admin)
	first.post(admin.Token, fmt.Sprintf("![](%s)", public))
	staff := first.mutate(admin.Token, `createBoard(input: {slug: "staff", name: "Staff", readers: STAFF}) { made: board { id } }`)
	admin.Post(staff, fmt.Sprintf("![](%s)", private))
	content := front.Download(admin, public).Text
	archive := mustRun(t, "", flags, "export", "-")
	first.stop()

	restoreTo := func(t *testing.T, store ...string) {
		flags := append([]string{"--data", t.TempDir()}, store...)
		mustRun(t, archive, flags, "import", "-")
		second := serve(t, t.TempDir(), flags...)
		front := st.Visit(t, strings.TrimSuffix(second.url, "/graphql"))
		restored := front.Download(front.Guest(), public)
		assert.Equal(t, content, restored.Text)
		assert.Contains(t, restored.Header.Get("Cache-Control"), "public")
		assert.Equal(t, http.StatusNotFound, front.Download(front.Guest(), private).Status)
		assert.Equal(t, http.StatusOK, front.Download(admin, private).Status)
		assert.Contains(t, mustRun(t, "", flags, "verify"), "No differences.")
		second.stop()
		if store[0] == "--s3" {
			mustRefuse(t, "keeps its images in S3", "", flags[:2], "serve")
		}
	}
	t.Run("folder", func(t *testing.T) { restoreTo(t, "--images-folder", t.TempDir()) })
	t.Run("s3", func(t *testing.T) { restoreTo(t, "--s3", teststores.S3(t)) })

	thumbnails, err := filepath.Glob(filepath.Join(from, "images", "*", filepath.Base(public)+".thumb"))
	require.NoError(t, err)
	require.NoError(t, os.Remove(thumbnails[0]))
	mustRefuse(t, "the store lacks a file of "+public, "", flags, "export", filepath.Join(t.TempDir(), "backup"))
	assert.Contains(t, mustRun(t, "", flags, "rebuild"), "files of an image "+public)
	assert.Equal(t, 1, strings.Count(mustRun(t, "", flags, "export", "-"), `"type":"image"`))
}
