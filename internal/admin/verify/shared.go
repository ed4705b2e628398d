package verify

import (
	"context"
	"sync"
)

// maxSharedPages is 200,000 keys, which take under 20 MB. Pages beyond those are read again by each check.
const maxSharedPages = 400

// sharedPages keeps what walks have read, for a time in which their rows cannot change.
type sharedPages struct {
	mu    sync.Mutex
	pages map[pageName]any
}

type pageName struct{ walk, after string }

type sharedPagesKey struct{}

func sharingPages(ctx context.Context) context.Context {
	return context.WithValue(ctx, sharedPagesKey{}, &sharedPages{pages: map[pageName]any{}})
}

// Shared is for a walk of an owner's rows that many checks take. At the end of an import, those that give the
// same name read each page once between them, so none may change a page.
func Shared[K any](name string, walk Walk[K]) Walk[K] {
	type page struct {
		keys []K
		next string
	}
	return func(ctx context.Context, after string) ([]K, string, error) {
		shared, isImport := ctx.Value(sharedPagesKey{}).(*sharedPages)
		if !isImport {
			return walk(ctx, after)
		}
		shared.mu.Lock()
		defer shared.mu.Unlock()
		if kept, ok := shared.pages[pageName{name, after}].(page); ok {
			return kept.keys, kept.next, nil
		}
		keys, next, err := walk(ctx, after)
		if err == nil && len(shared.pages) < maxSharedPages {
			shared.pages[pageName{name, after}] = page{keys, next}
		}
		return keys, next, err
	}
}
