package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

const linkRel = "nofollow ugc noopener"

// finish makes a parsed tree ready to render. It vets the only values that an author can put in an
// attribute unseen: the addresses of links and images, and the language of a code block.
func (l LocalImages) finish(parent ast.Node, source []byte, inLink bool) {
	for child := parent.FirstChild(); child != nil; {
		next := child.NextSibling() // The child may be replaced.
		switch node := child.(type) {
		case *ast.Link:
			l.sanitizeLink(node, source, inLink)
		case *ast.AutoLink:
			sanitizeAutoLink(node, source, inLink)
		case *bareLink:
			replace(node, node.finished(source, inLink))
		case *ast.Image:
			l.sanitizeImage(node, source, inLink)
		case *ast.FencedCodeBlock:
			sanitizeLanguage(node, source)
		case *ast.Text:
			keepFinalBackslash(node, source)
		case *ast.List:
			keepNumbers(node)
			l.finish(node, source, inLink)
		default:
			l.finish(node, source, inLink)
		}
		child = next
	}
}

// sanitizeLink leaves only the label of a link that may not be made. The parser has already left
// such links as text, but safety does not rest on that.
func (l LocalImages) sanitizeLink(link *ast.Link, source []byte, inLink bool) {
	l.finish(link, source, true)
	if !link.HasChildren() {
		link.AppendChild(link, literal(string(link.Destination)))
	}
	link.Destination = withScheme(link.Destination)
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

// sanitizeImage turns an image that is neither local nor served over HTTPS into a link to it.
func (l LocalImages) sanitizeImage(image *ast.Image, source []byte, inLink bool) {
	l.finish(image, source, true)
	alt := plainText(image, source)
	if l.admit(image) || scheme(util.URLEscape(image.Destination, true)) == "https" {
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
	l.sanitizeLink(link, source, inLink)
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
