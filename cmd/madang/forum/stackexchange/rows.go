package stackexchange

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html"

	"madang/cmd/madang/forum"
)

const maxRowBytes = 8 << 20

// row is one <row> element. Its methods keep the first refusal.
type row struct {
	forum.Origin
	// attributes has their names in lower case.
	attributes map[string]string
	bytes      int
	err        error
}

// eachRow uses the tokenizer of HTML. Real dumps have references to control characters, for which encoding/xml refuses a whole file.
func eachRow(name string, text io.Reader, visit func(*row) error) error {
	tokens := html.NewTokenizer(text)
	tokens.SetMaxBuf(maxRowBytes)
	r := &row{Origin: forum.Origin{File: name, Line: 1}, attributes: map[string]string{}}
	for root, isClosed := "", false; ; {
		kind := tokens.Next()
		raw := tokens.Raw()
		lines := bytes.Count(raw, []byte("\n"))
		switch {
		case kind == html.ErrorToken && errors.Is(tokens.Err(), io.EOF) && isClosed:
			return nil
		case kind == html.ErrorToken && errors.Is(tokens.Err(), io.EOF):
			return r.Refuse("the file is cut short, or is no XML")
		case kind == html.ErrorToken:
			return r.Refuse("%v", tokens.Err())
		case !utf8.Valid(raw):
			return r.Refuse("the text is not UTF-8, which a dump's is")
		}
		r.bytes = len(raw)
		switch tag, hasAttributes := tokens.TagName(); {
		case string(tag) == "row" && kind != html.EndTagToken:
			if err := r.read(tokens, hasAttributes, visit); err != nil {
				return err
			}
		case root == "" && tag != nil:
			root, isClosed = string(tag), kind == html.SelfClosingTagToken
		case kind == html.EndTagToken:
			isClosed = string(tag) == root
		}
		r.Line += lines
	}
}

func (r *row) read(tokens *html.Tokenizer, more bool, visit func(*row) error) error {
	clear(r.attributes)
	for more {
		var name, value []byte
		name, value, more = tokens.TagAttr()
		r.attributes[string(name)] = string(value)
	}
	if r.text("id") == "" {
		return r.Refuse("the row has no Id")
	}
	if err := visit(r); r.err == nil {
		return err
	}
	return r.err
}

func (r *row) text(name string) string { return r.attributes[name] }

func (r *row) number(name string) int {
	n, err := strconv.Atoi(r.text(name))
	if err != nil && r.text(name) != "" && r.err == nil {
		r.err = r.Refuse("%s is %.40q, and must be a whole number", name, r.text(name))
	}
	return n
}

// time is in UTC.
func (r *row) time(name string) time.Time {
	at, err := time.Parse("2006-01-02T15:04:05", r.text(name))
	if err != nil && (r.text(name) != "" || name == "creationdate") && r.err == nil {
		r.err = r.Refuse("%s is %.40q, and must be a time such as 2024-12-31T23:59:00.000", name, r.text(name))
	}
	return at
}
