package markdown

import (
	"bufio"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark/ast"
	markup "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/text/unicode/norm"
)

// ExcerptLength is the most code points that an excerpt has.
const ExcerptLength = 200

// Excerpt gives the start of body as plain text in NFC, with white space collapsed. It has at most
// 200 code points, and ends between characters as a reader sees them. It is not escaped for HTML.
func Excerpt(body string) string { return LocalImages{}.Excerpt(body) }

// Excerpt is the function Excerpt for a body that may show these images.
func (l LocalImages) Excerpt(body string) string { return truncate(l.Text(body)) }

func truncate(s string) string {
	s = norm.NFC.String(s)
	end, length := 0, 0
	// uniseg.Graphemes would also find the ends of words, sentences and lines, which is most of its work.
	for state := -1; end < len(s); {
		var character string
		character, _, _, state = uniseg.FirstGraphemeClusterInString(s[end:], state)
		if length += utf8.RuneCountInString(character); length > ExcerptLength {
			break
		}
		end += len(character)
	}
	return strings.TrimSpace(s[:end])
}

// plainText gives the words that node shows, on one line.
func plainText(node ast.Node, source []byte) string {
	// goldmark resolves entities and backslashes in a single pass only while it escapes for HTML.
	var escaped strings.Builder
	w := bufio.NewWriterSize(&escaped, 64)
	writeText(w, node, source)
	_ = w.Flush() // A strings.Builder cannot fail.
	return collapseSpace(html.UnescapeString(escaped.String()))
}

func writeText(w *bufio.Writer, node ast.Node, source []byte) {
	writeRaw := func(b []byte) { markup.DefaultWriter.RawWrite(w, b) }
	endsLine := node.Type() == ast.TypeBlock
	switch node := node.(type) {
	case *ast.Text:
		if node.IsRaw() {
			writeRaw(node.Value(source))
		} else {
			markup.DefaultWriter.Write(w, node.Value(source))
		}
		endsLine = node.SoftLineBreak() || node.HardLineBreak()
	case *ast.String:
		writeRaw(node.Value)
	case *ast.AutoLink:
		writeRaw(node.Label(source))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		writeRaw(node.Lines().Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		writeText(w, child, source)
	}
	if endsLine {
		writeRaw([]byte{'\n'})
	}
}

func collapseSpace(s string) string {
	var line strings.Builder
	line.Grow(len(s))
	for word := range strings.FieldsSeq(s) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}
