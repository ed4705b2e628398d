package csvfiles

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"

	"madang/cmd/madang/forum"
	"madang/internal/text"
)

// maxRowMiB is room for a body with photos pasted into it. It also ends a quote that is never closed.
const maxRowMiB = 32

var errLongRow = fmt.Errorf("the row is longer than %d MiB; a quote may not be closed", maxRowMiB)

// table reads one file.
type table struct {
	file
	options    Options
	intake     *forum.Intake
	mayBeEmpty bool
	decoder    *decoder

	// unread is how many more bytes the row may take.
	unread int
	source io.Reader
}

// Read bounds the row that is being read.
func (t *table) Read(into []byte) (n int, err error) {
	if t.unread <= 0 {
		return 0, errLongRow
	}
	n, err = t.source.Read(into)
	t.unread -= n
	return n, err
}

// splitter puts the next row's values into a record, and gives its line counted from the header.
type splitter func(*record) (line int, err error)

func (t *table) read(name string, source io.Reader) error {
	t.source, t.unread = source, maxRowMiB<<20
	lines := bufio.NewReaderSize(t, 64<<10)
	h, err := t.findHeader(name, lines)
	switch {
	case errors.Is(err, errEmpty) && t.mayBeEmpty: // The mysql client writes no header if there are no rows.
		return nil
	case errors.Is(err, errEmpty):
		return h.Refuse("%v", err)
	case err != nil:
		return err
	}
	r := &record{zone: t.options.Zone}
	if r.columns, err = t.columnsOf(h); err != nil {
		return err
	}
	next := splitQuoted(h, lines)
	if t.options.Backslashes == Escapes {
		if h.separator != '\t' {
			return h.Refuse("with --backslashes escapes, values must be parted by tabs")
		}
		next = splitEscaped(lines)
	}
	return t.readRows(h, next, r)
}

func (t *table) readRows(h header, next splitter, r *record) error {
	// A client never quotes a column's name.
	client := clientDoubt{separator: h.separator, quotes: doubt{isRuledOut: h.isQuoted}}
	for {
		t.unread = maxRowMiB << 20
		line, err := next(r)
		r.Origin = forum.Origin{File: h.File, Line: h.Line + line}
		values := r.values
		if errors.Is(err, io.EOF) {
			return cmp.Or(client.verdict(), t.decoder.verdict())
		} else if err != nil {
			return r.Refuse("%v", err)
		}
		// Several exports that are joined into one file each bring the header.
		if !slices.ContainsFunc(values, hasText) || slices.Equal(values, h.names) {
			continue
		}
		if len(values) < len(h.names) || slices.ContainsFunc(values[len(h.names):], hasText) {
			return r.Refuse("the row has %d values and the header has %d; a value with %q or a new line in it needs quotes", len(values), len(h.names), h.separator)
		}
		if err := t.decoder.check(r); err != nil {
			return err
		}
		if t.options.Backslashes == Unknown {
			client.considerBackslashes(r)
			client.considerQuotes(r)
		}
		if err := t.add(r); err != nil {
			return err
		}
	}
}

func (t *table) add(r *record) error {
	row, size := t.row(r), 0
	if r.err != nil {
		return r.err
	}
	for _, value := range r.values {
		size += len(value)
	}
	return t.intake.Add(row, size)
}

func hasText(value string) bool { return !text.IsBlank(value) }

func splitQuoted(h header, text io.Reader) splitter {
	var ahead bytes.Buffer // What the CSV reader has taken, from the start of the next row.
	rows, last := h.reader(io.TeeReader(text, &ahead)), 0
	return func(r *record) (int, error) {
		start := rows.InputOffset()
		values, err := rows.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return malformed.StartLine, errors.New(`a quote is out of place; a value that has one must be in quotes, with each of its own doubled. ` +
				`For the output of mysql --batch, give --backslashes escapes`)
		} else if err != nil {
			return last + 1, err
		}
		r.values, r.written = values, ahead.Next(int(rows.InputOffset()-start))
		line, _ := rows.FieldPos(0)
		last, _ = rows.FieldPos(len(values) - 1)
		return line, nil
	}
}
