// Package guestcache lets guests share responses for a second. Most traffic is guests asking for
// the same few pages, and each of those then costs one run a second however many ask.
package guestcache

import (
	"bytes"
	"crypto/sha256"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"madang/gateway/browser"
	"madang/gateway/compress"
	"madang/internal/budget"
	"madang/internal/clock"
)

const (
	// lifetime counts from when the request began, so it bounds how far behind a guest can be.
	lifetime = time.Second

	maxRequestBytes  = 16 << 10
	maxResponseBytes = 1 << 20
	maxEntries       = 4096
	maxTotalBytes    = 32 << 20
)

type key [sha256.Size]byte

// entry is a response, or the promise of one.
type entry struct {
	began time.Time
	ready chan struct{}
	// response is nil, once ready, if it may not be shared.
	response *response
	// size is what it adds to the cache's total.
	size int
}

const eventStream = "text/event-stream"

// Cache stands in front of the gateway, and of the pages that are made from its answers. It keeps only what
// those mark as public: a guest's request that met no error.
type Cache struct {
	unsent *budget.Buffers
	now    clock.Clock
	share  bool

	mu      sync.Mutex
	entries *simplelru.LRU[key, *entry]
	total   int
}

// New makes an empty cache. Unless share is set it keeps nothing, and only adds ETags.
func New(unsent *budget.Buffers, now clock.Clock, share bool) (c *Cache, err error) {
	c = &Cache{unsent: unsent, now: now, share: share}
	c.entries, err = simplelru.NewLRU(maxEntries, func(_ key, gone *entry) { c.total -= gone.size })
	return c, err
}

// Share puts the cache in front of a handler.
func (c *Cache) Share(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.serve(next, w, r) })
}

func (c *Cache) serve(next http.Handler, w http.ResponseWriter, r *http.Request) {
	k, ok := keyOf(r)
	if !ok {
		next.ServeHTTP(w, r)
		return
	}
	e, isMine := c.claim(k)
	if isMine {
		c.fill(next, k, e, r).write(w, r, c.unsent)
		return
	}
	select {
	case <-e.ready:
	case <-r.Context().Done():
		return
	}
	if e.response == nil {
		// Its error may have been the other client's own, such as a rate limit.
		record(next, r).write(w, r, c.unsent)
		return
	}
	e.response.write(w, r, c.unsent)
}

// keyOf identifies a request that might be a guest's query. It leaves the body readable.
func keyOf(r *http.Request) (k key, ok bool) {
	accept := r.Header.Get("Accept")
	if browser.Token(r.Header.Get("Authorization")) != "" || r.Header.Get("Upgrade") != "" || strings.Contains(accept, eventStream) && !strings.Contains(accept, "json") {
		return k, false
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes))
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(body), r.Body), r.Body}
	// A mutation is never shared in any case. This only spares it the wait for its twin.
	if err != nil || len(body) == maxRequestBytes || bytes.Contains(body, []byte("mutation")) {
		return k, false
	}
	if strings.Contains(accept, eventStream) {
		if bytes.Contains(body, []byte("subscription")) || strings.Contains(r.URL.RawQuery, "subscription") {
			return k, false
		}
		// Whatever it turns out to be, the answer must now be one that ends.
		r.Header.Set("Accept", strings.ReplaceAll(accept, eventStream, "application/json"))
	}
	head := strings.Join([]string{
		r.Method, r.Header.Get("X-Forwarded-Proto"), r.Host, r.URL.EscapedPath(), r.URL.RawQuery,
		accept, r.Header.Get("Content-Type"), strconv.FormatBool(compress.IsAccepted(r)), "",
	}, "\n")
	return sha256.Sum256(append([]byte(head), body...)), true
}

// claim finds a current entry, or makes one for the caller to fill.
func (c *Cache) claim(k key) (e *entry, isMine bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	if e, ok := c.entries.Get(k); ok && now.Sub(e.began).Abs() < lifetime {
		return e, false
	}
	e = &entry{began: now, ready: make(chan struct{})}
	c.entries.Remove(k)
	if c.share {
		c.entries.Add(k, e)
	}
	return e, true
}

func (c *Cache) fill(next http.Handler, k key, e *entry, r *http.Request) (made *response) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		defer close(e.ready)
		if made != nil && made.isPublic() {
			e.response = made
		}
		if current, _ := c.entries.Peek(k); current != e {
			return
		}
		if e.response == nil || made.body.Len() > maxResponseBytes {
			c.entries.Remove(k)
			return
		}
		e.size = made.body.Cap()
		c.total += e.size
		for c.total > maxTotalBytes {
			c.entries.RemoveOldest()
		}
	}()
	return record(next, r)
}
