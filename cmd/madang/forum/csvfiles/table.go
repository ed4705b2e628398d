package csvfiles

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"madang/cmd/madang/forum"
	"madang/internal/text"
)

// maxRowMiB is room for a body with photos pasted into it. It also ends a quote that is never closed.
const maxRowMiB = 32

var errLongRow = fmt.Errorf("the row is longer than %d MiB; a quote may not be closed", maxRowMiB)

// table reads one file.
type table struct {
	file
	options               Options
	intake                *forum.Intake
	isDecoded, mayBeEmpty bool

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

// splitter gives the values of the next row, and its line counted from the header.
type splitter func() (values []string, line int, err error)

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
	next := splitQuoted(h.reader(lines))
	if t.options.Backslashes == Escapes {
		if h.separator != '\t' {
			return h.Refuse("with --backslashes escapes, values must be parted by tabs")
		}
		next = splitEscaped(lines)
	}
	return t.readRows(h, next, r)
}

func (t *table) readRows(h header, next splitter, r *record) error {
	var doubt escapeDoubt
	for {
		t.unread = maxRowMiB << 20
		values, line, err := next()
		r.Origin, r.values = forum.Origin{File: h.File, Line: h.Line + line}, values
		if errors.Is(err, io.EOF) {
			return doubt.verdict()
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
		if slices.ContainsFunc(values, t.isMisread) {
			return t.refuseEncoding(r.Origin)
		}
		if t.options.Backslashes == Unknown {
			doubt.consider(r, h.separator)
		}
		if err := t.add(r); err != nil {
			return err
		}
	}
}

func (t *table) add(r *record) error {
	row, bytes := t.row(r), 0
	if r.err != nil {
		return r.err
	}
	for _, value := range r.values {
		bytes += len(value)
	}
	return t.intake.Add(row, bytes)
}

func hasText(value string) bool { return !text.IsBlank(value) }

// isMisread goes by U+FFFD if a decoder ran, since that is what it puts in the place of bytes that it does not know.
func (t *table) isMisread(value string) bool {
	return !utf8.ValidString(value) || t.isDecoded && strings.ContainsRune(value, utf8.RuneError)
}

func (t *table) refuseEncoding(at forum.Origin) error {
	if t.isDecoded {
		return at.Refuse("the text is not %s, as --encoding says; leave that flag out for UTF-8", t.options.Encoding)
	}
	return at.Refuse("the text is not UTF-8; save it as that, or name its encoding, as in --encoding cp949")
}

func splitQuoted(rows *csv.Reader) splitter {
	last := 0
	return func() ([]string, int, error) {
		values, err := rows.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, malformed.StartLine, errors.New(`a quote is out of place; a value that has one must be in quotes, with each of its own doubled. ` +
				`For the output of mysql --batch, give --backslashes escapes`)
		} else if err != nil {
			return nil, last + 1, err
		}
		line, _ := rows.FieldPos(0)
		last, _ = rows.FieldPos(len(values) - 1)
		return values, line, nil
	}
}
