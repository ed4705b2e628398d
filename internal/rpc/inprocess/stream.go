package inprocess

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
)

// Stream is the body of a response that is read while it is written. It holds no bytes: a write lasts
// until they have been read. Its reader can ask to be woken, and so needs no goroutine while it is quiet.
type Stream struct {
	reader *io.PipeReader
	writer *io.PipeWriter
	// cancel ends the handler's context, and unlink parts the stream from the caller's.
	cancel context.CancelFunc
	unlink func() bool

	// unread counts the bytes of the write in progress.
	unread atomic.Int64
	ended  atomic.Bool
	wake   atomic.Pointer[func()]
}

func serveStream(handler http.Handler, request *http.Request) (*http.Response, error) {
	// As over a network, cancellation reaches the handler and the caller's context values do not.
	ctx, cancel := context.WithCancel(context.Background())
	s, caller := &Stream{cancel: cancel}, request.Context()
	s.reader, s.writer = io.Pipe()
	s.unlink = context.AfterFunc(caller, func() { s.end(caller.Err()) })
	w := newWriter(streamWriter{s})
	go func() {
		if err := serve(ctx, handler, w, request); err != nil || !w.detached {
			s.finish(err)
		}
	}()
	select {
	case <-w.started:
		return w.response(s, -1), nil
	case <-caller.Done():
		return nil, caller.Err()
	}
}

// Detach sends the header, and keeps the response and the request's context open after the handler has
// returned, until finish is called. Only the body can be written then. It reports false unless w is that
// of a Stream.
func Detach(w http.ResponseWriter) (finish func(), ok bool) {
	own, ok := w.(*writer)
	if !ok {
		return nil, false
	}
	body, ok := own.body.(streamWriter)
	if !ok {
		return nil, false
	}
	own.Flush()
	own.detached, own.header = true, nil
	return func() { body.finish(nil) }, true
}

// Notify has wake called whenever the stream may have stopped being idle. It must not block.
func (s *Stream) Notify(wake func()) { s.wake.Store(&wake) }

// Idle reports that Read would wait.
func (s *Stream) Idle() bool { return s.unread.Load() == 0 && !s.ended.Load() }

func (s *Stream) Read(into []byte) (int, error) {
	n, err := s.reader.Read(into)
	s.unread.Add(-int64(n))
	return n, err
}

// Close ends the handler's request.
func (s *Stream) Close() error {
	s.finish(io.ErrClosedPipe)
	return nil
}

func (s *Stream) finish(err error) {
	s.unlink()
	s.end(err)
}

// end frees a blocked write. The reader gets the first error, or io.EOF for nil.
func (s *Stream) end(err error) {
	s.writer.CloseWithError(err)
	s.cancel()
	s.ended.Store(true)
	s.notify()
}

func (s *Stream) notify() {
	if wake := s.wake.Load(); wake != nil {
		(*wake)()
	}
}

// streamWriter is the handler's end.
type streamWriter struct{ *Stream }

func (w streamWriter) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil // The pipe would wait for a reader, who would see nothing to read.
	}
	w.unread.Add(int64(len(data)))
	w.notify()
	return w.writer.Write(data)
}
