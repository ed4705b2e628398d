// Package markdown renders GitHub-flavoured Markdown as people type it on a board.
//
// A new line is a line break, only ~~ strikes through, emphasis works next to CJK text, a date does
// not start a list, and HTML shows as text. Rendering never fails: a body that would take too much
// work or make too much output is shown as plain text.
package markdown

import (
	"bytes"
	"html"
	"log/slog"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// MaxLength is the longest body, in characters, that the limits on rendering were set for.
const MaxLength = 50_000

// HTML takes at most maxGrowth bytes for each byte of the body, plus an allowance that lets a short
// body be nothing but markup.
const (
	maxGrowth       = 10
	markupAllowance = 16 << 10
)

// HTML renders body as HTML that is safe to put in a page.
func HTML(body string) string {
	body = normalize(body)
	source := []byte(body)
	if document, ok := parse(source); ok {
		var out bytes.Buffer
		err := boardRenderer.Render(&out, source, document)
		if err == nil && out.Len() <= maxGrowth*len(source)+markupAllowance {
			return out.String()
		}
	}
	return plainHTML(body)
}

func plainHTML(body string) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(body), "\n", "<br>\n") + "</p>\n"
}

var lineEndingsAndNulls = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\ufffd")

func normalize(body string) string {
	return lineEndingsAndNulls.Replace(strings.ToValidUTF8(body, "\ufffd"))
}

// parse gives a tree that is safe to render, or false if source has to be shown as plain text.
func parse(source []byte) (document ast.Node, ok bool) {
	// A stored body that trips a bug in the parser must not break every page that lists it.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("markdown parser panicked", "cause", cause)
			document, ok = nil, false
		}
	}()
	return parseWithinBudget(source)
}

func parseWithinBudget(source []byte) (ast.Node, bool) {
	pc := parser.NewContext()
	document := boardParser.Parse(text.NewReader(source), parser.WithContext(pc))
	return document, !budgetOf(pc).exhausted()
}
