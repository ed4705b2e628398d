package inprocess

import (
	"io"
	"net/http"
	"sync"
)

// writer is the handler's end of an exchange.
type writer struct {
	body    io.Writer
	header  http.Header
	start   sync.Once
	started chan struct{}
	status  int
	sent    http.Header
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

func (w *writer) response(body io.ReadCloser) *http.Response {
	return &http.Response{
		Status:        http.StatusText(w.status),
		StatusCode:    w.status,
		Header:        w.sent,
		Body:          body,
		ContentLength: -1,
	}
}
