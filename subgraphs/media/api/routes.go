package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/internal/fault"
	"madang/subgraphs/media"
	"madang/subgraphs/media/picture"
)

// maxForm leaves room beside the largest file for the form's boundaries, and for other small parts.
const maxForm = picture.MaxBytes + 64<<10

var errNoFile = fault.Malformed("file", "send the image as the part \"file\" of a multipart form")

// statuses has the refusals that HTTP has a more exact status for than their code gives.
var statuses = map[string]int{
	fault.UnsupportedFormat.String():          http.StatusUnsupportedMediaType,
	fault.From(media.ErrTooManyPixels).Reason: http.StatusRequestEntityTooLarge,
}

type routes struct {
	images *media.Service
	log    *slog.Logger
}

type uploaded struct {
	URL          string `json:"url"`
	ThumbnailURL string `json:"thumbnailUrl"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
}

func (h routes) upload(w http.ResponseWriter, r *http.Request) {
	name, err := h.images.Upload(r.Context(), viewer.From(r.Context()), func() (io.Reader, error) { return findFile(r) })
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	answer := uploaded{URL: name.URL(upload.Full), ThumbnailURL: name.URL(upload.Thumbnail)}
	answer.Width, answer.Height = name.Size()
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", answer.URL)
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(answer) // It fails only if the client has gone.
}

// findFile reads the form up to the start of the file.
func findFile(r *http.Request) (io.Reader, error) {
	if r.ContentLength > maxForm {
		return nil, media.ErrTooManyBytes
	}
	r.Body = http.MaxBytesReader(nil, r.Body, maxForm)
	form, err := r.MultipartReader()
	if err != nil {
		return nil, errNoFile
	}
	for {
		part, err := form.NextPart()
		if _, isTooLong := errors.AsType[*http.MaxBytesError](err); isTooLong {
			return nil, media.ErrTooManyBytes
		} else if err != nil {
			return nil, errNoFile
		}
		if part.FormName() == "file" {
			return part, nil
		}
	}
}

func (h routes) download(w http.ResponseWriter, r *http.Request) {
	file, err := h.images.Find(r.Context(), viewer.From(r.Context()), r.URL.Path)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	// A file never changes, so its name will do.
	tag := strconv.Quote(file.Name)
	if strings.Contains(r.Header.Get("If-None-Match"), tag) {
		setCaching(w.Header(), file, tag)
		w.WriteHeader(http.StatusNotModified)
		return
	}
	content, err := h.images.Open(r.Context(), file)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	defer content.Close()
	setCaching(w.Header(), file, tag)
	w.Header().Set("Content-Type", file.Type)
	w.Header().Set("Content-Length", strconv.Itoa(file.Bytes))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	if r.Method != http.MethodHead {
		_, _ = io.Copy(w, content) // The client can tell a short body by its length.
	}
}

func setCaching(header http.Header, file media.File, tag string) {
	scope := "public"
	if !file.IsPublic {
		scope = "private"
		// The next person at this browser must not get it from the cache.
		header.Add("Vary", "Authorization, Cookie")
	}
	header.Set("Cache-Control", fmt.Sprintf("%s, max-age=%.0f, must-revalidate", scope, media.CacheFor.Seconds()))
	header.Set("ETag", tag)
}

func (h routes) refuse(w http.ResponseWriter, r *http.Request, err error) {
	known := fault.From(err)
	switch {
	case r.Context().Err() != nil:
	case known.Code == fault.Internal:
		h.log.ErrorContext(r.Context(), "a request for an image failed", "method", r.Method, "error", err)
	case known.Cause != nil && r.Method == http.MethodPost:
		h.log.WarnContext(r.Context(), "an upload failed", "error", err)
	}
	if status, ok := statuses[known.Reason]; ok {
		fault.WriteStatus(w, status, err)
		return
	}
	fault.Write(w, err)
}
