package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// boardParser has no parser for HTML, inline or block, which is why HTML is ordinary text.
var boardParser = parser.NewParser(
	parser.WithBlockParsers(inOrder(
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		shallow{datelessList{parser.NewListParser()}},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(),
		shallow{parser.NewBlockquoteParser()},
		parser.NewParagraphParser(),
	)...),
	parser.WithParagraphTransformers(inOrder(
		meteredTransformer{parser.LinkReferenceParagraphTransformer, referencesCost},
		meteredTransformer{extension.NewTableParagraphTransformer(), tableCost},
	)...),
	parser.WithInlineParsers(inOrder(
		extension.NewTaskCheckBoxParser(),
		meteredCodeSpans{parser.NewCodeSpanParser()},
		meteredLinks{parser.NewLinkParser()},
		parser.NewAutoLinkParser(),
		emphasisParser{},
		meteredBareLinks{extension.NewLinkifyParser(
			extension.WithLinkifyURLRegexp(bareURL(`https?://`)),
			extension.WithLinkifyWWWRegexp(bareURL(`www\.`)),
		)},
	)...),
	parser.WithASTTransformers(inOrder(
		extension.NewTableASTTransformer(),
		sanitizer{},
	)...),
)

var boardRenderer = renderer.NewRenderer(renderer.WithNodeRenderers(inOrder(
	html.NewRenderer(html.WithHardWraps()),
	extension.NewStrikethroughHTMLRenderer(),
	extension.NewTaskCheckBoxHTMLRenderer(),
	// The default is a style attribute, which a strict Content-Security-Policy blocks.
	extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
)...))

// bareURL matches an address typed without brackets. Like GitHub, and unlike goldmark's own
// pattern, it lets the path hold letters of any script.
func bareURL(prefix string) *regexp.Regexp {
	const (
		host = `[-\w.]+\.[a-zA-Z]+(?::\d+)?`
		path = `(?:[/#?][-\pL\pM\pN@:%_+.~#$!?&/=();,'^{}\[\]]*)?`
	)
	return regexp.MustCompile(`^` + prefix + host + path)
}

// inOrder gives each part precedence over those after it.
func inOrder(parts ...any) []util.PrioritizedValue {
	ordered := make([]util.PrioritizedValue, len(parts))
	for i, part := range parts {
		ordered[i] = util.Prioritized(part, i)
	}
	return ordered
}
