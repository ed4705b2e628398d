package graph

import (
	"cmp"
	"context"

	"madang/internal/batch"
)

const (
	maxPageNumber = 1_000_000
	pagesPerBlock = 10
)

// Numbered is a checked request for a page by its number.
type Numbered struct{ number, size int }

// NewNumbered checks the arguments of a numbered-page field.
func NewNumbered(page, size int) (Numbered, error) {
	return Numbered{number: page, size: size}, cmp.Or(CheckRange("page", page, maxPageNumber), CheckRange("size", size, MaxPageSize))
}

// Offset is how many items come before the page.
func (n Numbered) Offset() int { return (n.number - 1) * n.size }

// Block is the part of the list that the page's links span, and one item more. Its IDs, read from
// an index, give both the page and the links, so counting stops at offset+limit.
func (n Numbered) Block() (offset, limit int) {
	return n.pagesBeforeBlock() * n.size, pagesPerBlock*n.size + 1
}

func (n Numbered) pagesBeforeBlock() int { return (n.number - 1) / pagesPerBlock * pagesPerBlock }

// Cut takes a page and its links out of the items of its Block.
func Cut[Item any](n Numbered, block []Item) ([]Item, *PageLinks) {
	offset, limit := n.Block()
	links := &PageLinks{HasNextBlock: len(block) >= limit}
	for page := 0; page < pagesPerBlock && page*n.size < len(block); page++ {
		links.Pages = append(links.Pages, n.pagesBeforeBlock()+page+1)
	}
	start := min(n.Offset()-offset, len(block))
	return block[start:min(start+n.size, len(block))], links
}

// Page is a numbered page.
type Page[T any] struct {
	Items []batch.Result[T]
	Links *PageLinks
}

// Nodes resolves the field.
func (p *Page[T]) Nodes(ctx context.Context) []*T { return Items(ctx, p.Items) }

// PageLinks is the schema's PageLinks.
type PageLinks struct {
	Pages        []int
	HasNextBlock bool
}
