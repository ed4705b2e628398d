// Package markdown renders GitHub-flavoured Markdown as people type it on a board.
//
// What was meant as markup is markup, and everything else is shown as it was typed: docs/api.md has
// the rules. Rendering never fails: a body that would take too much work or make too much output is
// shown as plain text.
package markdown

import (
	"html"
	"log/slog"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/unicode/norm"
)

// Rules numbers the dialect. Raise it with any change to what Excerpt gives, and stored excerpts are
// made again.
const Rules = 1

// MaxLength is the longest body, in characters, that the limits on rendering were set for.
const MaxLength = 50_000

// HTML takes at most maxBytesPerCharacter for each code point of the body, plus an allowance that
// lets a short body be nothing but markup.
const (
	maxBytesPerCharacter = 6
	markupAllowance      = 16 << 10
)

// MaxHTMLBytes is the most HTML that a body of MaxLength characters can make.
const MaxHTMLBytes = maxBytesPerCharacter*MaxLength + markupAllowance

// HTML renders body as HTML that is safe to put in a page. A body of n code points makes at most
// 6n bytes and 16 KiB.
func HTML(body string) string { return LocalImages{}.HTML(body) }

// HTML is the function HTML for a body that may show these images.
func (l LocalImages) HTML(body string) string {
	body = normalize(body)
	source := []byte(body)
	if document, ok := l.parse(source); ok {
		linkMentions(document, source)
		out := &output{limit: min(maxBytesPerCharacter*utf8.RuneCount(source)+markupAllowance, MaxHTMLBytes)}
		if err := boardRenderer.Render(out, source, document); err == nil {
			return out.String()
		}
	}
	return plainHTML(body)
}

// plainHTML takes at most five bytes for a character.
func plainHTML(body string) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(body), "\n", "<br>\n") + "</p>\n"
}

var lineEndingsAndNulls = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\ufffd")

func normalize(body string) string {
	body = lineEndingsAndNulls.Replace(strings.ToValidUTF8(body, "\ufffd"))
	if len(body) <= MaxLength {
		return body
	}
	// A post's length is counted in NFC, so a decomposed one may keep to MaxHTMLBytes only once composed.
	if length := utf8.RuneCountInString(body); length > MaxLength {
		if composed := norm.NFC.String(body); utf8.RuneCountInString(composed) < length {
			return composed
		}
	}
	return body
}

// parse gives a tree that is safe to render, or false if source has to be shown as plain text.
func parse(source []byte) (document ast.Node, ok bool) { return LocalImages{}.parse(source) }

func (l LocalImages) parse(source []byte) (document ast.Node, ok bool) {
	// A stored body that trips a bug in the parser must not break every page that lists it.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("markdown parser panicked", "cause", cause)
			document, ok = nil, false
		}
	}()
	return l.parseWithinBudget(source)
}

func (l LocalImages) parseWithinBudget(source []byte) (document ast.Node, ok bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (overBudget{}) {
			panic(cause)
		}
	}()
	first := newParseState(source)
	document = first.parse()
	if second := first.prepareSecondPass(document); second != nil {
		document = second.parse()
	}
	l.finish(document, source, false)
	return document, true
}
