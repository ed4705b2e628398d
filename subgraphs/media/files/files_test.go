package files_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/apitest"
	"madang/internal/teststores"
	"madang/subgraphs/media/files"
)

// onEachStore runs a test on an empty folder, and on an empty part of the bucket that MADANG_TEST_S3 names.
func onEachStore(t *testing.T, test func(*testing.T, files.Store)) {
	t.Run("folder", func(t *testing.T) { test(t, files.Folder(filepath.Join(t.TempDir(), "images"))) })
	t.Run("s3", func(t *testing.T) { test(t, openS3(t, teststores.S3(t), "site")) })
}

func openS3(t *testing.T, address, namespace string) files.Store {
	store, err := files.NewS3(address, namespace)
	require.NoError(t, err)
	t.Cleanup(store.Close)
	return store
}

func read(t *testing.T, store files.Store, name string, offset int64) []byte {
	content, err := store.Open(t.Context(), name, offset)
	require.NoError(t, err)
	defer content.Close()
	data, err := io.ReadAll(content)
	require.NoError(t, err)
	return data
}

func TestFileIsReadAsItWasPut(t *testing.T) {
	onEachStore(t, func(t *testing.T, store files.Store) {
		data := bytes.Repeat([]byte("0123456789\x00\xff"), 100_000)
		require.NoError(t, store.Put(t.Context(), "ab.png", "image/png", data))
		require.NoError(t, store.Put(t.Context(), "ab.png.thumb", "image/png", []byte("small")))

		assert.True(t, bytes.Equal(data, read(t, store, "ab.png", 0)))
		assert.Equal(t, []byte("9\x00\xff"), read(t, store, "ab.png", int64(len(data)-3)))
		size, err := store.Size(t.Context(), "ab.png")
		require.NoError(t, err)
		assert.EqualValues(t, len(data), size)
		assert.NoError(t, store.Ping(t.Context()))
	})
}

func TestDeletedFileIsMissingAndMayBeDeletedAgain(t *testing.T) {
	onEachStore(t, func(t *testing.T, store files.Store) {
		assertMissing := func() {
			_, err := store.Open(t.Context(), "ab.png", 0)
			assert.ErrorIs(t, err, files.ErrMissing)
			_, err = store.Size(t.Context(), "ab.png")
			assert.ErrorIs(t, err, files.ErrMissing)
			assert.NoError(t, store.Delete(t.Context(), "ab.png"))
		}
		assertMissing()
		require.NoError(t, store.Put(t.Context(), "ab.png", "image/png", []byte("large")))
		require.NoError(t, store.Put(t.Context(), "ab.png.thumb", "image/png", []byte("small")))
		require.NoError(t, store.Delete(t.Context(), "ab.png"))

		assertMissing()
		assert.Equal(t, "small", string(read(t, store, "ab.png.thumb", 0)))
	})
}

func TestFirstFilesMayBePutAtOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, store files.Store) {
		name := func(i int) string { return fmt.Sprintf("ab%d.png", i) }
		apitest.Together(6, func(i int) { assert.NoError(t, store.Put(t.Context(), name(i), "image/png", []byte(name(i)))) })
		for i := range 6 {
			assert.Equal(t, name(i), string(read(t, store, name(i), 0)))
		}
	})
}

func TestFullDiskLeavesNoPartOfTheFile(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full, which fails writes as a full disk does")
	}
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "ab"), 0o700))
	require.NoError(t, os.Symlink("/dev/full", filepath.Join(folder, "ab", "ab.png.partial")))

	require.ErrorIs(t, files.Folder(folder).Put(t.Context(), "ab.png", "image/png", []byte("data")), files.ErrFull)

	left, err := fs.Glob(os.DirFS(folder), "*/*")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestDeleteRemovesWhatAKilledPutLeft(t *testing.T) {
	folder := t.TempDir()
	left := filepath.Join(folder, "ab", "ab.png.partial")
	require.NoError(t, os.Mkdir(filepath.Dir(left), 0o700))
	require.NoError(t, os.WriteFile(left, []byte("ha"), 0o600))

	_, err := files.Folder(folder).Open(t.Context(), "ab.png", 0)
	require.ErrorIs(t, err, files.ErrMissing)
	require.NoError(t, files.Folder(folder).Delete(t.Context(), "ab.png"))
	assert.NoFileExists(t, left)
}

func TestSitesInOneBucketKeepTheirFilesApart(t *testing.T) {
	address := teststores.S3(t)
	require.NoError(t, openS3(t, address, "one").Put(t.Context(), "ab.png", "image/png", []byte("data")))

	_, err := openS3(t, address, "two").Size(t.Context(), "ab.png")
	assert.ErrorIs(t, err, files.ErrMissing)
}

func TestWrongSecretIsNotTakenForAMissingFile(t *testing.T) {
	address, err := url.Parse(teststores.S3(t))
	require.NoError(t, err)
	address.User = url.UserPassword(address.User.Username(), "wrong")
	store := openS3(t, address.String(), "site")

	require.Error(t, store.Put(t.Context(), "ab.png", "image/png", []byte("data")))
	_, err = store.Size(t.Context(), "ab.png")
	require.Error(t, err)
	assert.NotErrorIs(t, err, files.ErrMissing)
	assert.Error(t, store.Ping(t.Context()))
}

func TestBucketOverItsQuotaIsFull(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<Error><Code>QuotaExceeded</Code></Error>")
	}))
	defer server.Close()
	store := openS3(t, strings.Replace(server.URL, "//", "//key:secret@", 1)+"/bucket?region=here", "site")

	assert.ErrorIs(t, store.Put(t.Context(), "ab.png", "image/png", []byte("data")), files.ErrFull)
}

func TestMalformedAddressIsRefusedWithoutItsSecret(t *testing.T) {
	for _, address := range []string{"s3://key:hunter2@127.0.0.1/bucket", "http://key:hunter2@127.0.0.1", "http://key:hunter2/x@127.0.0.1/bucket", "hunter2"} {
		_, err := files.NewS3(address, "site")
		require.Error(t, err, address)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
