package inprocess

import (
	"io"
	"net/http"
	"os"
	"sync"
	"time"
)

// writer is the handler's end of an exchange.
type writer struct {
	body    io.Writer
	header  http.Header
	start   sync.Once
	started chan struct{}
	status  int
	sent    http.Header
	// detached is set by the handler if the response is to outlive it.
	detached bool
}

func newWriter(body io.Writer) *writer {
	return &writer{body: body, header: http.Header{}, started: make(chan struct{})}
}

func (w *writer) Header() http.Header { return w.header }

func (w *writer) WriteHeader(status int) {
	w.start.Do(func() {
		w.status, w.sent = status, w.header.Clone()
		close(w.started)
	})
}

func (w *writer) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(data)
}

// Flush has only the header to send, as writes are not buffered.
func (w *writer) Flush() { w.WriteHeader(http.StatusOK) }

// SetWriteDeadline takes only a deadline that has passed, which is how a blocked write is ended.
func (w *writer) SetWriteDeadline(deadline time.Time) error {
	stream, isStream := w.body.(streamWriter)
	if !isStream || deadline.IsZero() || time.Until(deadline) > 0 {
		return http.ErrNotSupported
	}
	stream.finish(os.ErrDeadlineExceeded)
	return nil
}

func (w *writer) response(body io.ReadCloser, length int) *http.Response {
	header := w.sent
	w.sent = nil // A stream's writer lasts as long as the stream.
	return &http.Response{
		Status:        http.StatusText(w.status),
		StatusCode:    w.status,
		Header:        header,
		Body:          body,
		ContentLength: int64(length),
	}
}
