package wire

import (
	"bytes"
	"sync"

	"github.com/99designs/gqlgen/graphql"
)

// maxPooledBytes holds an ordinary page.
const maxPooledBytes = 64 << 10

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// Buffer is for bytes that are needed only until they have been sent or decoded.
type Buffer struct{ bytes.Buffer }

// NewBuffer returns an empty one.
func NewBuffer() *Buffer { return buffers.Get().(*Buffer) }

// Release ends the use of the buffer and of its bytes.
func (b *Buffer) Release() {
	if b.Cap() <= maxPooledBytes {
		b.Reset()
		buffers.Put(b)
	}
}

// Frame is the function of that name, for a whole body that lasts until Release.
func (b *Buffer) Frame(response *graphql.Response) []byte {
	if len(response.Data) > maxPooledBytes/2 {
		return Frame("", response, "") // A buffer would grow to more than was paid for.
	}
	for _, part := range parts("", response, "") {
		b.Write(part)
	}
	return b.Bytes()
}
