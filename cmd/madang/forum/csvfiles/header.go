package csvfiles

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"madang/cmd/madang/forum"
	"madang/internal/batch"
)

// The header is within this many lines that are not empty, below a title or the like.
const maxLinesAbove = 20

// header is the first line that names all the required columns. It decides what parts the values.
type header struct {
	forum.Origin
	separator rune
	names     []string
	missing   []string
	// isSpaced means that a space follows each separator.
	isSpaced bool
	isQuoted bool
}

// fold makes one text of "created_at", "Created At" and "createdAt".
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

var errEmpty = errors.New("the file is empty")

func (t *table) findHeader(name string, text *bufio.Reader) (header, error) {
	closest := header{Origin: forum.Origin{File: name, Line: 1}, missing: t.required}
	at, tried := forum.Origin{File: name}, 0
	for tried < maxLinesAbove {
		line, err := text.ReadString('\n')
		if at.Line++; err != nil && !errors.Is(err, io.EOF) {
			return closest, at.Refuse("%v", err)
		}
		if strings.Contains(strings.TrimRight(line, "\r\n"), "\r") {
			return closest, at.Refuse("lines end in CR alone; save the file with LF or CRLF")
		}
		for _, separator := range ",;\t|" {
			if h := t.headerOf(at, line, separator); len(h.missing) < len(closest.missing) {
				closest = h
			}
		}
		if len(closest.missing) == 0 {
			return closest, nil
		}
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return closest, t.decoder.refuse(at)
		}
		if fold(line) != "" {
			tried++
		}
		if err != nil {
			break
		}
	}
	if tried == 0 {
		return closest, errEmpty
	}
	return closest, closest.Refuse("the header lacks the column %s", strings.Join(closest.missing, ", and "))
}

func (t *table) headerOf(at forum.Origin, line string, separator rune) header {
	h := header{Origin: at, separator: separator, isSpaced: separator != '\t' && strings.Contains(line, string(separator)+" ")}
	h.isQuoted = strings.Contains(line, `"`)
	h.names, _ = h.reader(strings.NewReader(line)).Read() // A title need not be CSV.
	folded := batch.Map(h.names, fold)
	h.missing = slices.DeleteFunc(slices.Clone(t.required), func(name string) bool { return slices.Contains(folded, fold(name)) })
	return h
}

func (h header) reader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord, r.ReuseRecord = h.separator, h.isSpaced, -1, true
	return r
}

// columnsOf numbers the known columns from 1, and reports the others.
func (t *table) columnsOf(h header) (map[string]int, error) {
	columns, known := map[string]int{}, slices.Concat(t.required, t.optional)
	var unknown []string
	for i, name := range h.names {
		switch at := slices.IndexFunc(known, func(column string) bool { return fold(column) == fold(name) }); {
		case at >= 0 && columns[known[at]] != 0:
			return nil, h.Refuse("the header has the column %s twice", known[at])
		case at >= 0:
			columns[known[at]] = i + 1
		case strings.TrimSpace(name) != "":
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		t.intake.Note(forum.Finding("Columns of "+t.name+" that Madang does not know: ignored"), h.Origin, "%.60q", unknown)
	}
	return columns, nil
}
