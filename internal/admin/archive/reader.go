package archive

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader reads an archive, and refuses one that is malformed or incomplete.
type Reader struct {
	lines  *bufio.Scanner
	line   int64
	header header
	types  map[string]reflect.Type
	counts Counts
}

// NewReader reads the header, so that the wrong file is refused before any store is touched.
func NewReader(from io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop))), types: map[string]reflect.Type{}, counts: Counts{}}
	r.lines.Buffer(make([]byte, bufferSize), maxLine)
	return r, r.atLine(r.readHeader())
}

func (r *Reader) readHeader() error {
	line, err := r.nextLine()
	if errors.Is(err, io.EOF) {
		return errors.New("the archive is empty")
	} else if err != nil {
		return err
	}
	if gjson.GetBytes(line, "format").Str != format {
		return fmt.Errorf("this is not a Madang archive, which is uncompressed and starts with a line that has \"format\":%q", format)
	}
	// The version comes first, as a newer header may have fields that this release does not know.
	if given := gjson.GetBytes(line, "version").Int(); given > version {
		return fmt.Errorf("the archive is of version %d, and this Madang reads only up to version %d; use a newer one", given, version)
	}
	if err := decode(line, &r.header); err != nil {
		return err
	}
	if r.header.Version < 1 || r.header.LastID == 0 {
		return errors.New("the header needs a version and a lastId")
	}
	return nil
}

// Each implements Source.
func (r *Reader) Each(ctx context.Context, known []Record, take func(Record) error) error {
	for _, record := range known {
		r.types[record.RecordType()] = reflect.TypeOf(record).Elem()
	}
	for ctx.Err() == nil {
		record, err := r.next()
		if record != nil {
			err = take(record)
		}
		if record == nil || err != nil {
			return r.atLine(err)
		}
	}
	return ctx.Err()
}

// Line implements Source.
func (r *Reader) Line() int64 { return r.line }

// next returns a nil record at the end of a complete archive.
func (r *Reader) next() (Record, error) {
	line, err := r.nextLine()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the archive ends without its trailer, so it was cut short")
	} else if err != nil {
		return nil, err
	}
	if !utf8.Valid(line) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	name := gjson.GetBytes(line, "type").Str
	if name == trailerType {
		return nil, r.readTrailer(line)
	}
	recordType, known := r.types[name]
	if !known {
		if err := decode(line, new(map[string]any)); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%.40q is not a type of record", name)
	}
	record := reflect.New(recordType)
	if err := decode(line, &envelope{Data: record.Interface()}); err != nil {
		return nil, err
	}
	if err := r.checkIDs(record.Elem()); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.counts[name]++
	return record.Interface().(Record), nil
}

func (r *Reader) readTrailer(line []byte) error {
	var stated Counts
	if err := decode(line, &envelope{Data: &stated}); err != nil {
		return err
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(r.counts)), slices.Sorted(maps.Keys(stated))) {
		if stated[name] != r.counts[name] {
			return fmt.Errorf("the trailer counts %d of %.40q, but the archive has %d", stated[name], name, r.counts[name])
		}
	}
	switch _, err := r.nextLine(); {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return errors.New("there is text after the trailer")
	default:
		return err
	}
}

// nextLine skips blank lines. Its result is good until the next call.
func (r *Reader) nextLine() ([]byte, error) {
	for r.line++; r.lines.Scan(); r.line++ {
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 {
			return line, nil
		}
	}
	switch err := r.lines.Err(); {
	case err == nil:
		return nil, io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("the line is longer than %d MiB", maxLine>>20)
	default:
		return nil, err
	}
}

func (r *Reader) atLine(err error) error { return atLines(r.line, r.line, err) }

func atLines(first, last int64, err error) error {
	switch {
	case err == nil || last == 0:
		return err
	case first == last:
		return fmt.Errorf("line %d: %w", first, err)
	}
	return fmt.Errorf("lines %d to %d: %w", first, last, err)
}
