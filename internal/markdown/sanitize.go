package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const linkRel = "nofollow ugc noopener"

// sanitizer vets the only values that an author can put in an attribute unseen: the addresses of
// links and images, and the language of a code block.
type sanitizer struct{}

func (sanitizer) Transform(document *ast.Document, reader text.Reader, pc parser.Context) {
	if !budgetOf(pc).exhausted() {
		sanitizeChildren(document, reader.Source(), false)
	}
}

func sanitizeChildren(parent ast.Node, source []byte, inLink bool) {
	for child := parent.FirstChild(); child != nil; {
		next := child.NextSibling() // The child may be replaced.
		switch node := child.(type) {
		case *ast.Link:
			sanitizeLink(node, source, inLink)
		case *ast.AutoLink:
			sanitizeAutoLink(node, source, inLink)
		case *ast.Image:
			sanitizeImage(node, source, inLink)
		case *ast.FencedCodeBlock:
			sanitizeLanguage(node, source)
		default:
			sanitizeChildren(node, source, inLink)
		}
		child = next
	}
}

// sanitizeLink leaves only the label of a link that may not be made.
func sanitizeLink(link *ast.Link, source []byte, inLink bool) {
	sanitizeChildren(link, source, true)
	if !inLink && isLinkable(scheme(util.URLEscape(link.Destination, true))) {
		link.SetAttributeString("rel", linkRel)
		return
	}
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.RemoveChild(parent, link)
}

// sanitizeAutoLink puts back the angle brackets of what it refuses: <std::string> parses as a link.
func sanitizeAutoLink(link *ast.AutoLink, source []byte, inLink bool) {
	if !inLink && isLinkable(scheme(link.URL(source))) {
		link.SetAttributeString("rel", linkRel)
		return
	}
	replace(link, literal("<"+string(link.Label(source))+">"))
}

// sanitizeImage turns an image that is not served over HTTPS into a link to it.
func sanitizeImage(image *ast.Image, source []byte, inLink bool) {
	alt := plainText(image, source)
	if scheme(util.URLEscape(image.Destination, true)) == "https" {
		image.RemoveChildren(image) // The renderer would write a line break's tag into the attribute.
		image.AppendChild(image, literal(alt))
		image.SetAttributeString("loading", "lazy")
		image.SetAttributeString("referrerpolicy", "no-referrer")
		return
	}
	if alt == "" {
		alt = string(image.Destination)
	}
	link := ast.NewLink()
	link.Destination, link.Title = image.Destination, image.Title
	link.AppendChild(link, literal(alt))
	replace(image, link)
	sanitizeLink(link, source, inLink)
}

var languageName = regexp.MustCompile(`^[\w+#.-]+(?: |$)`)

// sanitizeLanguage drops a language such as "go&#32;modal", which would add a class of the site's own.
func sanitizeLanguage(code *ast.FencedCodeBlock, source []byte) {
	if code.Info != nil && !languageName.Match(code.Info.Value(source)) {
		code.Info = nil
	}
}

// scheme gives "" for a relative address. It must see the address as the renderer will write it,
// with entities resolved.
func scheme(address []byte) string {
	if end := bytes.IndexAny(address, ":/?#"); end > 0 && address[end] == ':' {
		return strings.ToLower(string(address[:end]))
	}
	return ""
}

func isLinkable(scheme string) bool {
	return scheme == "" || scheme == "http" || scheme == "https" || scheme == "mailto"
}

// literal makes text in which entities and backslashes mean nothing.
func literal(s string) ast.Node {
	node := ast.NewString([]byte(s))
	node.SetRaw(true)
	return node
}

func replace(old, with ast.Node) {
	old.Parent().ReplaceChild(old.Parent(), old, with)
}
