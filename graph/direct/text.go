package direct

import (
	"bytes"
	"io"
	"strconv"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/jsontree"
)

// longString is the length above which a string is not copied until the whole answer is written. The
// operation has paid for that one copy only.
const longString = 2 << 10

// text is JSON, less its long strings.
type text struct {
	data []byte
	long []insertion
}

// insertion is a string that belongs at an offset of the data.
type insertion struct {
	at    int
	value string
}

// String writes a String or an ID.
func (t *text) String(value string) bool {
	switch {
	case len(value) > longString:
		t.long = append(t.long, insertion{len(t.data), value})
	case jsontree.Unescaped(value) < len(value):
		t.Marshaled(graphql.MarshalString(value))
	default:
		t.data = append(append(append(t.data, '"'), value...), '"')
	}
	return true
}

// Int writes an Int.
func (t *text) Int(value int) bool {
	t.data = strconv.AppendInt(t.data, int64(value), 10)
	return true
}

// Boolean writes a Boolean.
func (t *text) Boolean(value bool) bool {
	t.data = strconv.AppendBool(t.data, value)
	return true
}

// Marshaled writes any other scalar, or an enum.
func (t *text) Marshaled(value graphql.Marshaler) bool {
	if value == graphql.Null {
		return false
	}
	value.MarshalGQL(t)
	return true
}

// Write implements io.Writer.
func (t *text) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	return len(data), nil
}

// WriteString implements io.StringWriter.
func (t *text) WriteString(data string) (int, error) {
	t.data = append(t.data, data...)
	return len(data), nil
}

func (t *text) truncate(length int) {
	t.data = t.data[:length]
	for len(t.long) > 0 && t.long[len(t.long)-1].at >= length {
		t.long = t.long[:len(t.long)-1]
	}
}

// output is a copy that outlives the buffer.
func (t *text) output() graphql.Marshaler { return &text{data: bytes.Clone(t.data), long: t.long} }

// MarshalGQL implements graphql.Marshaler. gqlgen gives it a buffer in memory, which takes everything.
func (t *text) MarshalGQL(to io.Writer) {
	written := 0
	for _, long := range t.long {
		_, _ = to.Write(t.data[written:long.at])
		graphql.MarshalString(long.value).MarshalGQL(to)
		written = long.at
	}
	_, _ = to.Write(t.data[written:])
}
