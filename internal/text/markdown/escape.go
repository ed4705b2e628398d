package markdown

import (
	"regexp"
	"strconv"
	"strings"
)

// The characters that can be markup: anywhere, or at the start of a line.
const (
	inlineMarks = "\\*_`[]<~&|"
	blockMarks  = "#>-+="
)

var (
	punctuation = regexp.MustCompile(`[[:punct:]]`)
	indent      = regexp.MustCompile(`(?m)^(?:\t| [ \t])[ \t]*`)
	// A line's first mark ends its match, so a list's number stays as it is.
	anyMark = regexp.MustCompile("(?m)[\\\\*_`\\[\\]<~&|]|^ ?(?:[#>+=:-]|\\d+[.)])")
	// markOutsideAddress matches an address, or an underscore inside a word, in order to pass over it.
	markOutsideAddress = regexp.MustCompile(`(?:https?://|www\.)[^\s<>]+|[A-Za-z0-9]_+[A-Za-z0-9]|` + anyMark.String())
)

// Escape gives a body that shows a plain text as it was typed, with its addresses still linked. It changes as
// little as it can, since the author may edit the result. It uses entities, as a backslash is not always an escape here.
func Escape(text string) string { return escape(text, true) }

// EscapePart is Escape for a text that will stand beside others, with whose marks its own could make markup.
func EscapePart(text string) string {
	return escape(text, !strings.ContainsAny(text, "*`") && strings.Trim(text, "=- ") != "")
}

func escape(text string, isSelfContained bool) string {
	text = normalize(text)
	if strings.Contains(text, "  ") || strings.Contains(text, "\t") {
		text = indent.ReplaceAllStringFunc(text, strings.NewReplacer(" ", "\u00a0", "\t", "\u00a0\u00a0\u00a0\u00a0").Replace)
	}
	showsText := func(body string) bool { return Text(body) == collapseSpace(text) }
	if !mayHaveMarkup(text) || isSelfContained && showsText(text) {
		return text
	}
	body := markOutsideAddress.ReplaceAllStringFunc(text, func(match string) string {
		if anyMark.FindString(match) != match {
			return match
		}
		return escapeLast(match)
	})
	if showsText(body) {
		return body
	}
	// Markup touches an address. Inside a link an entity would show, so this leaves no links.
	return punctuation.ReplaceAllStringFunc(text, escapeLast)
}

func escapeLast(mark string) string {
	last := len(mark) - 1
	return mark[:last] + "&#" + strconv.Itoa(int(mark[last])) + ";"
}

// mayHaveMarkup spares most texts the parser.
func mayHaveMarkup(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " ")
		afterNumber := strings.TrimLeft(line, "0123456789")
		if strings.IndexAny(line, blockMarks+":") == 0 || afterNumber != line && strings.IndexAny(afterNumber, ".)") == 0 {
			return true
		}
	}
	return strings.ContainsAny(text, inlineMarks)
}
