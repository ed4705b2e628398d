package direct

import (
	"context"
	"errors"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/budget"
)

// ItemBytes is what an item of a list is charged to the operation's memory, without its long texts.
const ItemBytes = 768

const maxPooledBytes = 256 << 10

var errNull = errors.New("a field that cannot be null has no value")

// Writer gathers one value's JSON. Its methods report whether they wrote a value. If not, the nearest
// place that may be null becomes null, as the specification says.
type Writer struct {
	ctx       context.Context
	operation *graphql.OperationContext
	text
	// path leads from the place of ctx to the value at hand.
	path   []segment
	errors int
}

// segment is a key, or else an index.
type segment struct {
	key   string
	index int
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

func newWriter(ctx context.Context) *Writer {
	w := writers.Get().(*Writer)
	w.ctx, w.operation = ctx, graphql.GetOperationContext(ctx)
	return w
}

func (w *Writer) release() {
	if cap(w.data) <= maxPooledBytes {
		*w = Writer{text: text{data: w.data[:0]}, path: w.path[:0]}
		writers.Put(w)
	}
}

// Context is for the methods that take one.
func (w *Writer) Context() context.Context { return w.ctx }

// Object writes the selected fields of a type that answers to the given names, its own first.
func (w *Writer) Object(s *Selection, names []string, write func(*Field) bool) bool {
	fields, whole := s.collect(w.operation, names), true
	w.data = append(w.data, '{')
	for i := range fields {
		f := &fields[i]
		if i > 0 {
			w.data = append(w.data, ',')
		}
		w.data = append(append(append(w.data, '"'), f.alias...), '"', ':')
		if f.Name == typenameField {
			w.String(names[0])
		} else if !w.place(segment{key: f.alias}, f.nonNull, func() bool { return write(f) }) {
			whole = false // The other fields still report their errors, as with gqlgen.
		}
	}
	w.data = append(w.data, '}')
	return whole
}

// List writes so many items, which nonNull says cannot be null.
func (w *Writer) List(length int, nonNull bool, write func(index int) bool) bool {
	if !w.Check(budget.Spend(w.ctx, length*ItemBytes)) {
		return false
	}
	whole := true
	w.data = append(w.data, '[')
	for i := range length {
		if i > 0 {
			w.data = append(w.data, ',')
		}
		if !w.place(segment{index: i}, nonNull, func() bool { return write(i) }) {
			whole = false
		}
	}
	w.data = append(w.data, ']')
	return whole
}

// place writes a field's value or a list's item, or a null if that is allowed.
func (w *Writer) place(where segment, nonNull bool, write func() bool) bool {
	start, errorsBefore := len(w.data), w.errors
	w.path = append(w.path, where)
	written := w.guarded(write)
	switch {
	case written:
	case !nonNull:
		w.truncate(start)
		w.data, written = append(w.data, "null"...), true
	case w.errors == errorsBefore:
		w.Check(errNull)
	}
	w.path = w.path[:len(w.path)-1]
	return written
}

func (w *Writer) guarded(write func() bool) (written bool) {
	defer func() {
		if cause := recover(); cause != nil {
			w.Check(w.operation.RecoverFunc(w.ctx, cause))
		}
	}()
	return write()
}

// Check reports whether there is no error. If there is one, it becomes that of the value at hand.
func (w *Writer) Check(err error) bool {
	if err == nil {
		return true
	}
	ctx := w.ctx
	for _, s := range w.path {
		if s.key == "" {
			ctx = graphql.WithPathContext(ctx, graphql.NewPathWithIndex(s.index))
		} else {
			ctx = graphql.WithPathContext(ctx, graphql.NewPathWithField(s.key))
		}
	}
	graphql.AddError(ctx, err)
	w.errors++
	return false
}
