// Package markup turns the text of another forum's posts into Madang's Markdown.
package markup

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"madang/internal/text/markdown"
)

var toMarkdown = newConverter()

func newConverter() *converter.Converter {
	// The library's own escapes are backslashes, which would break a bare address, and show in what looks like a path.
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return markdown.EscapePart(text) }, converter.PriorityEarly)
	c.Register.PreRenderer(adapt, converter.PriorityEarly-1)
	// A table that lays out a page cannot be a Markdown table. Its cells must not run together.
	for _, cell := range []string{"td", "th"} {
		c.Register.RendererFor(cell, converter.TagTypeBlock, base.RenderAsPlaintextWrapper, converter.PriorityLate)
	}
	return c
}

// webAddress matches what a link may lead to. One that runs a script would be left as text, brackets and all.
var webAddress = regexp.MustCompile(`(?i)^\s*(?:https?:|mailto:|[^:]*(?:[/?#]|$))`)

// adapt changes what the library would drop, misrepresent or choke on. A player or a frame becomes a link to what it showed.
func adapt(_ converter.Context, document *html.Node) {
	for _, node := range dom.FindAllNodes(document, func(n *html.Node) bool { return n.Type == html.ElementNode }) {
		switch node.Data {
		case "iframe", "embed", "video", "audio", "source":
			if address := dom.GetAttributeOr(node, "src", ""); address != "" && webAddress.MatchString(address) {
				link := &html.Node{Type: html.ElementNode, Data: "a", Attr: []html.Attribute{{Key: "href", Val: address}}}
				link.AppendChild(&html.Node{Type: html.TextNode, Data: address})
				node.Parent.InsertBefore(link, node)
			}
		case "textarea":
			node.Data = "pre"
		case "table":
			if cellsOf(node) > maxCells {
				node.Data = "div"
			}
		case "sup", "sub":
			if digits := node.FirstChild; digits != nil && digits == node.LastChild && strings.Trim(digits.Data, "0123456789") == "" {
				digits.Data = strings.Map(func(digit rune) rune { return smallDigits[node.Data][digit-'0'] }, digits.Data)
			}
		case "a":
			if !webAddress.MatchString(dom.GetAttributeOr(node, "href", "")) {
				node.Attr = nil
			}
		}
	}
}

// Without these, 10<sup>2</sup> would read as 102.
var smallDigits = map[string][]rune{"sup": []rune("⁰¹²³⁴⁵⁶⁷⁸⁹"), "sub": []rune("₀₁₂₃₄₅₆₇₈₉")}

// maxCells is about what a body can show as a table.
const maxCells = 10_000

// cellsOf is at least how many cells the library would make of a table. It fills every span, and every short row.
func cellsOf(table *html.Node) int {
	span := func(cell *html.Node, name string) int {
		n, _ := strconv.Atoi(dom.GetAttributeOr(cell, name, "")) // Anything else spans one.
		return min(max(n, 1), maxCells+1)
	}
	rows, widest, spanned := 0, 0, 0
	for _, row := range dom.FindAllNodes(table, func(n *html.Node) bool { return dom.NodeName(n) == "tr" }) {
		width := 0
		for _, cell := range dom.AllChildElements(row) {
			width, spanned = width+span(cell, "colspan"), spanned+span(cell, "colspan")*span(cell, "rowspan")
		}
		rows, widest = rows+1, max(widest, width)
	}
	return max(rows*widest, spanned)
}

// FromHTML drops scripts and styles. It fails for elements that are nested hundreds deep.
func FromHTML(source string) (string, error) {
	return toMarkdown.ConvertString(source)
}

// WordsOf gives the text of HTML on one line, less scripts and styles.
func WordsOf(source string) string {
	var words []string
	isCode := false
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken && !isCode {
			words = append(words, strings.Fields(token.Data)...)
		}
		isCode = token.Type == html.StartTagToken && (token.Data == "script" || token.Data == "style")
	}
	return strings.Join(words, " ")
}
