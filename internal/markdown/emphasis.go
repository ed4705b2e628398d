package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/text/width"
)

// emphasisParser reads runs of *, _ and ~. It is also the parser.DelimiterProcessor that pairs them.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte("*_~") }

func (p emphasisParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	run := parser.ScanDelimiter(line, before, 1, p)
	run.Segment = segment.WithStop(segment.Start + run.Length)
	block.Advance(run.Length)

	// CommonMark wants a space after the ")**" of "**마당(madang)**은", where CJK text has none.
	// Underscores keep the strict rule, as they also occur inside names.
	if after := firstRune(line[run.Length:]); run.Char != '_' && (isCJK(before) || isCJK(after)) {
		run.CanOpen, run.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
	}

	// One tilde is a range (10~20) or a tone of voice (안녕~).
	isMarkup := (run.CanOpen || run.CanClose) && (run.Char != '~' || run.Length == 2)
	if !isMarkup || !budgetOf(pc).spendOnDelimiter(parent) {
		return ast.NewTextSegment(run.Segment)
	}
	if run.Char == '~' {
		run.Processor = strikethrough{}
	}
	pc.PushDelimiter(run)
	return run
}

func (emphasisParser) IsDelimiter(b byte) bool { return b == '*' || b == '_' || b == '~' }

func (emphasisParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (emphasisParser) OnMatch(length int) ast.Node { return ast.NewEmphasis(length) }

// strikethrough pairs runs as emphasis does, but makes another node of them.
type strikethrough struct{ emphasisParser }

func (strikethrough) OnMatch(int) ast.Node { return gfm.NewStrikethrough() }

// firstRune treats the end of the text as a space, as CommonMark does.
func firstRune(b []byte) rune {
	if len(b) == 0 {
		return ' '
	}
	r, _ := utf8.DecodeRune(b)
	return r
}

// isCJK goes by width, not by script, so that it takes in CJK punctuation too.
func isCJK(r rune) bool {
	switch width.LookupRune(r).Kind() {
	case width.EastAsianWide, width.EastAsianFullwidth, width.EastAsianHalfwidth:
		return true
	default:
		return unicode.Is(unicode.Hangul, r) // Decomposed vowels and finals have no width of their own.
	}
}
