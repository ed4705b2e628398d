package markdown

import (
	"context"
	"crypto/sha256"
	"runtime"
	"strings"

	"golang.org/x/sync/singleflight"

	"madang/internal/lru"
)

const (
	cachedHTMLBytes = 32 << 20
	// shortBody renders too quickly to be worth a place in a queue.
	shortBody = 4 << 10
)

// rendered is shared by the whole process. HTML depends only on the body and its local images, so a preview,
// the post and its readers all use one rendering, and no entry can go stale.
var rendered = newHTMLCache(LocalImages.HTML)

// CachedHTML is HTML, rendered once however many ask for it. It fails only if ctx ends.
func CachedHTML(ctx context.Context, body string, images LocalImages) (string, error) {
	return rendered.get(ctx, body, images)
}

type htmlKey struct {
	body   [sha256.Size]byte
	images string
}

type htmlCache struct {
	render  func(LocalImages, string) string
	known   *lru.Cache[htmlKey, string]
	running singleflight.Group
	// turns bounds the memory of parse trees, and leaves a core to other work.
	turns chan struct{}
}

func newHTMLCache(render func(LocalImages, string) string) *htmlCache {
	return &htmlCache{
		render: render, known: lru.New[htmlKey, string](cachedHTMLBytes),
		turns: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1)),
	}
}

func (c *htmlCache) get(ctx context.Context, body string, images LocalImages) (string, error) {
	key := htmlKey{sha256.Sum256([]byte(body)), images.Key}
	if html, ok := c.known.Get(key); ok {
		return html, nil
	}
	if len(body) > shortBody {
		select {
		case c.turns <- struct{}{}:
			defer func() { <-c.turns }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	html, _, _ := c.running.Do(string(key.body[:])+key.images, func() (any, error) {
		html, ok := c.known.Get(key) // It may have been rendered during the wait.
		if !ok {
			html = strings.Clone(c.render(images, body)) // The clone has no spare capacity.
			c.known.Add(key, html, len(html))
		}
		return html, nil
	})
	return html.(string), nil
}
