package markdown

import (
	"bytes"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const (
	// profilePath is where the web app shows the user whom a mention names.
	profilePath = "/u/"
	// A mention's word is cut a little after the longest handle, so that what follows any handle is still in it.
	shortestWord, longestWord = 2, 40
	// maxMentionLinks keeps the links within the allowance for markup.
	maxMentionLinks = 30
)

// Mentions gives the word after each @ that is outside code, quotes and links, in order. A word is a handle, or
// starts with one, or names nobody. Only the site's users can tell which, and HTML must not depend on them.
func Mentions(body string) (words []string) {
	if !strings.Contains(body, "@") {
		return nil
	}
	source := []byte(normalize(body))
	if document, ok := parse(source); ok {
		for _, found := range findMentions(document, source, nil) {
			words = append(words, string(source[found.at+1:found.end]))
		}
	}
	return words
}

// JoinsMention reports whether a character is part of the word beside it. So an @ after it mentions nobody, and a
// handle before it is not the one meant. Other scripts' letters do not join, as Korean puts 님 right after a name.
func JoinsMention(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.Is(unicode.Latin, r)
}

// mention is an @ and its word, by their offsets in the source.
type mention struct {
	in      *ast.Text
	at, end int
}

// linkMentions makes each mention a link to a profile, whose page works out who is meant.
func linkMentions(document ast.Node, source []byte) {
	if bytes.IndexByte(source, '@') < 0 {
		return
	}
	found := findMentions(document, source, nil)
	for _, m := range found[:min(len(found), maxMentionLinks)] {
		link := ast.NewLink()
		link.Destination = []byte(profilePath + url.PathEscape(string(source[m.at+1:m.end])))
		link.SetAttributeString("rel", linkRel)
		link.AppendChild(link, literal(string(source[m.at:m.end])))
		parent := m.in.Parent()
		parent.InsertBefore(parent, m.in, ast.NewTextSegment(text.NewSegment(m.in.Segment.Start, m.at)))
		parent.InsertBefore(parent, m.in, link)
		m.in.Segment.Start = m.end // The node keeps the rest, and so its line break.
	}
}

func findMentions(parent ast.Node, source []byte, found []mention) []mention {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch node := child.(type) {
		case *ast.Link, *ast.Image, *ast.CodeSpan, *ast.Blockquote:
		case *ast.Text:
			joinFollowingText(node)
			found = appendMentions(found, node, source)
		default:
			found = findMentions(node, source, found)
		}
	}
	return found
}

// joinFollowingText undoes the cuts that the parser leaves at punctuation, such as a handle's underscores.
func joinFollowingText(node *ast.Text) {
	for !node.IsRaw() && !node.SoftLineBreak() && !node.HardLineBreak() {
		next, ok := node.NextSibling().(*ast.Text)
		if !ok || next.IsRaw() || next.Segment.Start != node.Segment.Stop || next.Segment.Padding > 0 {
			return
		}
		node.Segment.Stop = next.Segment.Stop
		node.SetSoftLineBreak(next.SoftLineBreak())
		node.SetHardLineBreak(next.HardLineBreak())
		node.Parent().RemoveChild(node.Parent(), next)
	}
}

func appendMentions(found []mention, node *ast.Text, source []byte) []mention {
	start, stop := node.Segment.Start, node.Segment.Stop
	for at := start; at < stop; at++ {
		if source[at] != '@' {
			continue
		}
		before, _ := utf8.DecodeLastRune(bytes.TrimRightFunc(source[start:at], unicode.IsMark))
		if JoinsMention(before) || at > 0 && source[at-1] == '\\' {
			continue
		}
		if length := wordLength(source[at+1 : stop]); length > 0 {
			found = append(found, mention{in: node, at: at, end: at + 1 + length})
		}
	}
	return found
}

// wordLength measures, in bytes, the letters, digits and underscores that b starts with. It is zero if they are
// too few to hold a handle.
func wordLength(b []byte) (length int) {
	characters := 0
	for ; characters < longestWord; characters++ {
		r, size := utf8.DecodeRune(b[length:])
		if !JoinsMention(r) && !unicode.IsLetter(r) && !unicode.IsMark(r) {
			break
		}
		length += size
	}
	if characters < shortestWord {
		return 0
	}
	return length
}
