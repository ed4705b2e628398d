package media_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/call"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/internal/apitest"
	"madang/internal/teststores"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/media"
	"madang/subgraphs/media/api"
	"madang/subgraphs/media/picture"
)

func onEachStore(t *testing.T, test func(*testing.T, *site)) {
	t.Parallel()
	t.Run("folder", func(t *testing.T) { test(t, start(t)) })
	t.Run("s3", func(t *testing.T) { test(t, startWith(t, media.Settings{S3: teststores.S3(t), Namespace: "site"})) })
}

func TestUploadIsServedWithItsTrueTypeUntilItIsErased(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		answer := s.send(s.member(), noise(t, 600, 30))
		require.Equal(t, http.StatusCreated, answer.Code, answer.Body)
		made := gjson.Parse(answer.Body.String())
		assert.Equal(t, "[600,30]", made.Get("[width,height]").Raw)

		for address, width := range map[string]int{made.Get("url").Str: 600, made.Get("thumbnailUrl").Str: 480} {
			file := s.get(guest, address)
			require.Equal(t, http.StatusOK, file.Code)
			size, format, err := image.DecodeConfig(bytes.NewReader(file.Body.Bytes()))
			require.NoError(t, err)
			assert.Equal(t, width, size.Width)
			assert.Equal(t, "image/"+format, file.Header().Get("Content-Type"))
			assert.Equal(t, strconv.Itoa(file.Body.Len()), file.Header().Get("Content-Length"))
			assert.Equal(t, "nosniff", file.Header().Get("X-Content-Type-Options"))
			assert.Equal(t, "private, max-age=45, must-revalidate", file.Header().Get("Cache-Control"))

			again := s.get(guest, address, "If-None-Match", "W/"+file.Header().Get("ETag"))
			assert.Equal(t, http.StatusNotModified, again.Code)
			assert.Zero(t, again.Body.Len())
			assert.Equal(t, http.StatusOK, s.get(guest, address, "If-None-Match", `"other"`).Code)
		}

		s.Clock.Advance(day)
		apitest.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, s.Rows("images")) })
		assert.Equal(t, []any{404, "NO_IMAGE"}, refusal(s.get(guest, made.Get("url").Str)))
	})
}

// claiming is a small PNG whose header claims another size.
func claiming(t *testing.T, side uint32) []byte {
	file := noise(t, 1, 1)
	binary.BigEndian.PutUint32(file[16:], side)
	binary.BigEndian.PutUint32(file[20:], side)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestRefusalsHaveTheirStatusAndStoreNothing(t *testing.T) {
	t.Parallel()
	s := start(t)
	member, good := s.member(), noise(t, 40, 40)
	banned, reader := member, member
	banned.Banned, reader.ReadOnly = true, true
	unannounced := s.form("file", append(good, make([]byte, picture.MaxBytes+1-len(good))...))
	unannounced.ContentLength = -1
	announced, cutShort := s.form("file", good), s.form("file", good)
	announced.ContentLength = 2 * picture.MaxBytes
	cutShort.Body = io.NopCloser(io.LimitReader(cutShort.Body, 1000))
	svg := s.send(member, []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`))

	for name, c := range map[string]struct {
		answer *httptest.ResponseRecorder
		want   []any
	}{
		"guest":             {s.send(guest, good), []any{401, "SIGNED_OUT"}},
		"banned":            {s.send(banned, good), []any{403, "BANNED"}},
		"read-only token":   {s.send(reader, good), []any{403, "READ_ONLY"}},
		"no form":           {s.Fetch(member, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/uploads", bytes.NewReader(good))), []any{400, "INVALID_REQUEST"}},
		"other part":        {s.Fetch(member, s.form("image", good)), []any{400, "INVALID_REQUEST"}},
		"form cut short":    {s.Fetch(member, cutShort), []any{400, "INVALID_REQUEST"}},
		"damaged":           {s.send(member, good[:len(good)/2]), []any{400, "DAMAGED_IMAGE"}},
		"announced as long": {s.Fetch(member, announced), []any{413, "REQUEST_TOO_LARGE"}},
		"one byte too long": {s.Fetch(member, unannounced), []any{413, "REQUEST_TOO_LARGE"}},
		"too many pixels":   {s.send(member, claiming(t, 50_000)), []any{413, "TOO_MANY_PIXELS"}},
		"other format":      {svg, []any{415, "UNSUPPORTED_FORMAT"}},
	} {
		assert.Equal(t, c.want, refusal(c.answer), name)
	}
	assert.Equal(t, "SVG", gjson.Get(svg.Body.String(), "errors.0.extensions.format").Str)
	assert.Contains(t, gjson.Get(svg.Body.String(), "errors.0.message").Str, "SVG")
	s.awaitSweep()
}

func TestAlteredAddressFindsNothing(t *testing.T) {
	t.Parallel()
	s := start(t)
	member := s.member()
	address := s.upload(member)
	for _, other := range []string{
		strings.Replace(address, "8x6", "9x6", 1), address + ".partial", address + "/", upload.Prefix, upload.New(member.User, 8, 6, "image/png").URL(upload.Full),
	} {
		assert.Equal(t, []any{404, "NO_IMAGE"}, refusal(s.get(member, other)), other)
	}
}

func TestSiteWithoutAStoreTakesNoUploads(t *testing.T) {
	t.Parallel()
	s := startWith(t, media.Settings{})
	assert.JSONEq(t, `{"takesUploads":false}`, s.Guest().Entity("Site", "site", "takesUploads").Raw)
	assert.Equal(t, []any{403, "NO_UPLOADS"}, refusal(s.send(s.member(), noise(t, 8, 6))))

	s.RestartAs(api.Subgraph(media.Settings{Folder: t.TempDir()}))
	assert.JSONEq(t, `{"takesUploads":true}`, s.Guest().Entity("Site", "site", "takesUploads").Raw)
}

func TestDailyAllowanceHoldsAcrossRacesAndRestarts(t *testing.T) {
	t.Parallel()
	s := start(t)
	member, other := s.member(), s.member()
	s.upload(other)
	each, err := strconv.Atoi(s.Text("SELECT bytes FROM images"))
	require.NoError(t, err)
	s.settings.DailyBytes = 3*each + each/2
	s.RestartAs(api.Subgraph(s.settings))
	s.upload(member)
	s.Clock.Advance(10 * time.Hour)

	var taken atomic.Int32
	apitest.Together(6, func(int) {
		if s.send(member, noise(t, 8, 6)).Code == http.StatusCreated {
			taken.Add(1)
		}
	})
	require.LessOrEqual(t, taken.Load(), int32(2))
	for range 2 - taken.Load() { // Uploads that race for the last room may all be refused.
		s.upload(member)
	}
	s.Restart()
	refused := s.send(member, noise(t, 8, 6))
	require.Equal(t, []any{429, "ALLOWANCE_USED"}, refusal(refused))
	s.upload(other)

	wait, err := time.ParseDuration(refused.Header().Get("Retry-After") + "s")
	require.NoError(t, err)
	assert.InDelta(t, 14, wait.Hours(), 0.1, "until the first upload is a day old")
	s.Clock.Advance(wait)
	s.upload(member)
}

func TestFolderThatCannotBeWrittenLeavesNothing(t *testing.T) {
	t.Parallel()
	s := start(t)
	require.NoError(t, os.Remove(s.settings.Folder))
	require.NoError(t, os.WriteFile(s.settings.Folder, nil, 0o600))

	assert.Equal(t, []any{503, "OUTAGE"}, refusal(s.send(s.member(), noise(t, 8, 6))))
	assert.Zero(t, s.Rows("images WHERE ready OR bytes > 0"))

	require.NoError(t, os.Remove(s.settings.Folder))
	kept := s.upload(s.member())
	s.Clock.Advance(time.Hour)
	s.awaitSweep(kept)
}

func TestStoreThatFillsUpHalfwayKeepsNoFile(t *testing.T) {
	t.Parallel()
	var held atomic.Int32
	bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isThumbnail := strings.HasSuffix(r.URL.Path, string(upload.Thumbnail))
		switch {
		case r.Method == http.MethodPut && isThumbnail:
			w.WriteHeader(http.StatusForbidden)
			_, _ = io.WriteString(w, "<Error><Code>QuotaExceeded</Code></Error>")
		case r.Method == http.MethodPut:
			held.Add(1)
		case r.Method == http.MethodDelete:
			if !isThumbnail {
				held.Add(-1)
			}
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	t.Cleanup(bucket.Close)
	s := startWith(t, media.Settings{S3: strings.Replace(bucket.URL, "//", "//key:secret@", 1) + "/bucket?region=here"})

	assert.Equal(t, []any{503, "STORAGE_FULL"}, refusal(s.send(s.member(), noise(t, 8, 6))))
	assert.Zero(t, held.Load())
}

func TestS3OutageIsAClearErrorAndPasses(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(teststores.S3(t))
	require.NoError(t, err)
	proxy := teststores.StartProxy(t, address.Host)
	address.Host = proxy.Addr
	s := startWith(t, media.Settings{S3: address.String()})
	member := s.member()
	before := s.upload(member)

	proxy.Cut()
	assert.Equal(t, []any{503, "OUTAGE"}, refusal(s.send(member, noise(t, 8, 6))))
	assert.Equal(t, []any{503, "OUTAGE"}, refusal(s.get(member, before)))

	proxy.Restore()
	assert.Equal(t, http.StatusOK, s.get(member, before).Code)
	s.Clock.Advance(time.Hour)
	apitest.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 1, s.Rows("images")) })
}

func TestMembersImagesAreListedAndReadInPieces(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		member := s.member()
		first := s.upload(member)
		s.upload(s.member())
		large := gjson.Get(s.send(member, noise(t, 600, 500)).Body.String(), "url").Str

		page := hosttest.Call(s.Host, call.ListUploads, call.AuthorRange{Author: member.User, Limit: 1})
		require.Len(t, page, 1)
		assert.Equal(t, first, page[0].Name.URL(upload.Full))
		page = hosttest.Call(s.Host, call.ListUploads, call.AuthorRange{Author: member.User, After: page[0].ID, Limit: 10})
		require.Len(t, page, 1)
		require.Greater(t, page[0].Bytes, int64(call.MaxUploadPiece))

		var copied bytes.Buffer
		require.NoError(t, call.CopyUpload(t.Context(), s.Caller(), &copied, page[0]))
		assert.True(t, bytes.Equal(s.get(viewer.Viewer{}, large).Body.Bytes(), copied.Bytes()))
	})
}
