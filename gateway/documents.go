package gateway

import (
	"context"

	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
)

const (
	cachedDocuments = 1024
	// maxCachedDocumentBytes keeps the cache small in bytes too. Longer documents mostly hold an
	// article as a literal, and never come again.
	maxCachedDocumentBytes = 8 << 10
)

// documentCache spares a known operation from being parsed and validated again.
type documentCache struct{ *lru.LRU[*ast.QueryDocument] }

func newDocumentCache() documentCache {
	return documentCache{lru.New[*ast.QueryDocument](cachedDocuments)}
}

func (c documentCache) Add(ctx context.Context, text string, document *ast.QueryDocument) {
	if len(text) <= maxCachedDocumentBytes {
		c.LRU.Add(ctx, text, document)
	}
}
