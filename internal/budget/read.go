package budget

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
)

// ErrTooLong means that there was more to read than the caller's limit.
var ErrTooLong = errors.New("the message is too long")

// Grow is slices.Grow, paid for.
func Grow(ctx context.Context, buffer []byte, n int) ([]byte, error) {
	return grow(buffer, n, func(bytes int) error { return Spend(ctx, bytes) })
}

func grow(buffer []byte, n int, pay func(bytes int) error) ([]byte, error) {
	if len(buffer)+n <= cap(buffer) {
		return buffer, nil
	}
	size := max(len(buffer)+n, cap(buffer)+cap(buffer)/2)
	if err := pay(size - cap(buffer)); err != nil {
		return buffer, err
	}
	return append(make([]byte, 0, size), buffer...), nil
}

// ReadResponse appends a body of up to limit bytes to buffer, and pays for the room first.
func ReadResponse(ctx context.Context, response *http.Response, buffer []byte, limit int) ([]byte, error) {
	if response.ContentLength > int64(limit) {
		return buffer, ErrTooLong
	}
	// The byte beyond the body is where its end is noticed.
	buffer, err := Grow(ctx, buffer, int(response.ContentLength)+1)
	if err != nil {
		return buffer, err
	}
	return readAll(response.Body, buffer, limit, func(bytes int) error { return Spend(ctx, bytes) })
}

// Text is a response's body that is in memory already, and so need not be copied.
type Text interface{ Text() string }

// maxPooledBytes holds an ordinary page.
const maxPooledBytes = 256 * KiB

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// ReadText is ReadResponse for a caller who keeps the body as a string.
func ReadText(ctx context.Context, response *http.Response, limit int) (string, error) {
	if whole, ok := response.Body.(Text); ok {
		if len(whole.Text()) > limit {
			return "", ErrTooLong
		}
		return whole.Text(), Spend(ctx, len(whole.Text()))
	}
	buffer := buffers.Get().(*[]byte)
	body, err := ReadResponse(ctx, response, (*buffer)[:0], limit)
	if cap(body) <= maxPooledBytes {
		*buffer = body
		defer buffers.Put(buffer)
	}
	if err != nil {
		return "", err
	}
	return CopyText(ctx, body)
}

// CopyText is a conversion to a string, paid for.
func CopyText(ctx context.Context, data []byte) (string, error) {
	if err := Spend(ctx, len(data)); err != nil {
		return "", err
	}
	return string(data), nil
}

func readAll(from io.Reader, buffer []byte, limit int, pay func(bytes int) error) (_ []byte, err error) {
	const leastGrowth = 512
	for err == nil {
		if len(buffer) == cap(buffer) {
			if buffer, err = grow(buffer, leastGrowth, pay); err != nil {
				return buffer, err
			}
		}
		var n int
		n, err = from.Read(buffer[len(buffer):cap(buffer)])
		if buffer = buffer[:len(buffer)+n]; len(buffer) > limit {
			return buffer, ErrTooLong
		}
	}
	if errors.Is(err, io.EOF) {
		return buffer, nil
	}
	return buffer, err
}
