package media_test

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/media"
	"madang/subgraphs/media/api"
)

const day = 24 * time.Hour

var guest viewer.Viewer

// site runs media, and stands in for the owners of users and articles. It delivers no event unless told to.
type site struct {
	*hosttest.Host
	t        *testing.T
	settings media.Settings
	articles *hosttest.Articles
	byAuthor *hosttest.Peer[call.AuthorRange]

	mu    sync.Mutex
	users map[ids.ID]*event.User
	texts map[ids.ID]call.Text
	logo  upload.Name
}

func start(t *testing.T) *site { return startWith(t, media.Settings{Folder: t.TempDir()}) }

func startWith(t *testing.T, settings media.Settings) *site {
	s := &site{Host: hosttest.New(t), t: t, settings: settings, users: map[ids.ID]*event.User{}, texts: map[ids.ID]call.Text{}}
	s.articles = s.AnswerArticles()
	hosttest.Answer(s.Host, call.LoadUsers, locked(s, func(users []ids.ID) []*event.User {
		return batch.Map(users, func(id ids.ID) *event.User { return s.users[id] })
	}))
	hosttest.Answer(s.Host, call.Logo, locked(s, func(struct{}) upload.Name { return s.logo }))
	hosttest.Answer(s.Host, call.Articles.Texts, locked(s, func(posts []event.PostRef) []*call.Text {
		return batch.Align(posts, slices.Collect(maps.Values(s.texts)), func(text call.Text) (event.PostRef, call.Text) { return text.Post, text })
	}))
	s.byAuthor = hosttest.Answer(s.Host, call.Articles.ByAuthor, locked(s, func(wanted call.AuthorRange) (found []call.Standing) {
		for _, id := range slices.Sorted(maps.Keys(s.texts)) {
			if s.texts[id].Author == wanted.Author && id > wanted.After && len(found) < wanted.Limit {
				found = append(found, s.texts[id].Standing)
			}
		}
		return found
	}))
	hosttest.Answer(s.Host, call.Comments.ByAuthor, func(call.AuthorRange) []call.Standing { return nil })
	s.Start(api.Subgraph(settings))
	return s
}

func locked[Request, Response any](s *site, answer func(Request) Response) func(Request) Response {
	return func(request Request) Response {
		s.mu.Lock()
		defer s.mu.Unlock()
		return answer(request)
	}
}

// change alters what the owners say.
func (s *site) change(alter func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	alter()
}

func (s *site) member() viewer.Viewer {
	by := viewer.Viewer{User: s.NewID(), Role: viewer.Member}
	s.change(func() { s.users[by.User] = &event.User{ID: by.User} })
	return by
}

// post makes an article that shows the images, and returns the event that would tell of it.
func (s *site) post(author ids.ID, addresses ...string) (event.ArticleRef, stream.Event) {
	ref, body := s.articles.Add(), "Look"
	for _, address := range addresses {
		body += " ![](" + address + ")"
	}
	s.change(func() {
		s.texts[ref.ID] = call.Text{Standing: call.Standing{Post: ref.Post(), Article: ref, Author: author, Version: 1}, Body: body}
	})
	return ref, event.ArticleChanged.Event(ref.Board, event.ArticleChange{Article: event.Article{ArticleRef: ref, Version: 1, Author: author}, Body: body})
}

func (s *site) deletePost(ref event.ArticleRef) stream.Event {
	s.change(func() { delete(s.texts, ref.ID) })
	return s.articles.SetState(ref, visibility.Deleted)
}

// noise is a PNG that does not compress, and is the same for each size.
func noise(t *testing.T, width, height int) []byte {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, pixels))
	return file.Bytes()
}

func (s *site) form(part string, file []byte) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	assert.NoError(s.t, form.WriteField("note", "comes first"))
	into, err := form.CreateFormFile(part, "photo.jpg")
	require.NoError(s.t, err)
	_, _ = into.Write(file)
	assert.NoError(s.t, form.Close())
	request := httptest.NewRequestWithContext(s.t.Context(), http.MethodPost, "/uploads", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return request
}

func (s *site) send(by viewer.Viewer, file []byte) *httptest.ResponseRecorder {
	return s.Fetch(by, s.form("file", file))
}

// upload returns the address of a new small image.
func (s *site) upload(by viewer.Viewer) string {
	s.t.Helper()
	answer := s.send(by, noise(s.t, 8, 6))
	require.Equal(s.t, http.StatusCreated, answer.Code, answer.Body)
	return gjson.Get(answer.Body.String(), "url").Str
}

func (s *site) get(by viewer.Viewer, address string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, address, nil)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	return s.Fetch(by, request)
}

// refusal is the status and the reason.
func refusal(answer *httptest.ResponseRecorder) []any {
	return []any{answer.Code, gjson.Get(answer.Body.String(), "errors.0.extensions.reason").Str}
}

// awaitSweep waits until the sweep has done all that is due, and then checks that the store has just these images.
func (s *site) awaitSweep(addresses ...string) {
	s.t.Helper()
	apitest.Eventually(s.t, func(t *assert.CollectT) {
		assert.Zero(t, s.Rows("images WHERE due_at <= ?", s.Clock.Now().Add(2*time.Minute).UTC()))
	})
	assert.Equal(s.t, len(addresses), s.Rows("images"))
	s.assertStoreHas(addresses...)
}

func (s *site) assertStoreHas(addresses ...string) {
	s.t.Helper()
	var want []string
	for _, address := range addresses {
		for _, variant := range upload.Variants {
			name := string(upload.At(address))
			want = append(want, name[:2]+"/"+name+string(variant))
		}
	}
	have, err := fs.Glob(os.DirFS(s.settings.Folder), "*/*")
	require.NoError(s.t, err)
	assert.ElementsMatch(s.t, want, have)
}
