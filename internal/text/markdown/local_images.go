package markdown

import (
	"strconv"

	"github.com/yuin/goldmark/ast"
)

// LocalImages says which images on the site itself a body may show. Any other relative address becomes
// a link, or else a post could make its readers' browsers ask for any path. The zero value allows none.
type LocalImages struct {
	// Key goes into the key of cached HTML. Two values with the same Key must allow the same images.
	Key string
	// Size gives zeros for an address that may not be shown. It gets the address exactly as it was typed.
	Size func(address string) (width, height int)
}

// In lists the addresses of the local images that body shows, in order.
func (l LocalImages) In(body string) []string {
	if l.Size == nil {
		return nil
	}
	document, ok := l.parse([]byte(normalize(body)))
	if !ok {
		return nil
	}
	var addresses []string
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The walker gives no error.
		if image, ok := node.(*ast.Image); ok && entering {
			if width, _ := l.Size(string(image.Destination)); width > 0 {
				addresses = append(addresses, string(image.Destination))
			}
		}
		return ast.WalkContinue, nil
	})
	return addresses
}

// admit reports whether image is a local one that may be shown, and if so gives it its size.
func (l LocalImages) admit(image *ast.Image) bool {
	if l.Size == nil {
		return false
	}
	width, height := l.Size(string(image.Destination))
	if width == 0 {
		return false
	}
	image.SetAttributeString("width", strconv.Itoa(width))
	image.SetAttributeString("height", strconv.Itoa(height))
	return true
}
