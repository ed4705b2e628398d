package inprocess_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/rpc/inprocess"
)

// detached is both ends of a stream whose handler has returned.
type detached struct {
	*inprocess.Stream
	w       http.ResponseWriter
	request *http.Request
	finish  func()
	woken   int
}

func detach(ctx context.Context, t *testing.T) *detached {
	d := &detached{}
	response, err := call(ctx, "text/event-stream", func(w http.ResponseWriter, r *http.Request) { //nolint:bodyclose // ctx ends it.
		d.w, d.request = w, r
		d.finish, _ = inprocess.Detach(w)
	})
	require.NoError(t, err)
	synctest.Wait()
	d.Stream = response.Body.(*inprocess.Stream)
	d.Notify(func() { d.woken++ })
	require.True(t, d.Idle())
	require.NoError(t, d.request.Context().Err())
	return d
}

func TestDetachedStreamWakesItsReaderForEachWriteAndAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := detach(t.Context(), t)
		go func() { _, _ = io.WriteString(d.w, "ab") }()
		synctest.Wait()
		assert.Equal(t, 1, d.woken)
		for _, want := range []string{"a", "b"} {
			require.False(t, d.Idle())
			got, err := io.ReadAll(io.LimitReader(d, 1))
			require.NoError(t, err)
			assert.Equal(t, want, string(got))
		}
		assert.True(t, d.Idle())

		d.finish()

		assert.Equal(t, 2, d.woken)
		assert.False(t, d.Idle())
		_, err := d.Read(make([]byte, 1))
		assert.Equal(t, io.EOF, err)
	})
}

func TestBlockedWriteEndsWithItsCallerOrItsDeadline(t *testing.T) {
	for _, cause := range []error{context.Canceled, os.ErrDeadlineExceeded} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			d, written := detach(ctx, t), make(chan error)
			go func() {
				_, err := io.WriteString(d.w, "unread")
				written <- err
			}()
			synctest.Wait()

			if os.IsTimeout(cause) {
				require.NoError(t, http.NewResponseController(d.w).SetWriteDeadline(time.Unix(1, 0)))
			} else {
				cancel()
			}

			require.Error(t, <-written)
			synctest.Wait()
			assert.Equal(t, 2, d.woken)
			require.Error(t, d.request.Context().Err())
			_, err := d.Read(make([]byte, 1))
			assert.ErrorIs(t, err, cause)
		})
	}
}
