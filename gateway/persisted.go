package gateway

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"madang/internal/fault"
)

const (
	maxPersistedQueries    = 4096
	maxPersistedQueryBytes = 64 << 10
	maxPersistedTotalBytes = 8 << 20
)

// errNotPersisted has the very message that Apollo's clients look for.
var errNotPersisted = fault.New(fault.PersistedQueryNotFound, "PersistedQueryNotFound")

// persistedQueries is Apollo's automatic persisted queries: a client sends a hash in place of the
// text, and the text as well only if the hash is unknown. So forgetting one costs a round trip.
type persistedQueries struct {
	mu    sync.Mutex
	texts *simplelru.LRU[string, string]
	total int
}

func newPersistedQueries() (p *persistedQueries, err error) {
	p = &persistedQueries{}
	p.texts, err = simplelru.NewLRU(maxPersistedQueries, func(_, text string) { p.total -= len(text) })
	return p, err
}

// resolve returns the request's text, and whether the client wants it kept.
func (p *persistedQueries) resolve(request *params) (text string, isNew bool, err error) {
	given := request.Extensions["persistedQuery"]
	if given == nil {
		return request.Query, false, nil
	}
	extension, _ := given.(map[string]any)
	hash, _ := extension["sha256Hash"].(string)
	if extension["version"] != json.Number("1") || hash == "" {
		return "", false, fault.BadInput("persistedQuery", "must have version 1 and a sha256Hash")
	}
	hash = strings.ToLower(hash)
	if request.Query == "" {
		text, err := p.get(hash)
		return text, false, err
	}
	if hash != hashOf(request.Query) {
		return "", false, fault.BadInput("sha256Hash", "is not the hash of the query")
	}
	return request.Query, true, nil
}

func (p *persistedQueries) get(hash string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if text, ok := p.texts.Get(hash); ok {
		return text, nil
	}
	return "", errNotPersisted
}

func (p *persistedQueries) add(text string) {
	if len(text) > maxPersistedQueryBytes {
		return
	}
	hash := hashOf(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.texts.Remove(hash)
	// Cloned, since the text of a GET may be a slice of a much longer URL.
	p.texts.Add(hash, strings.Clone(text))
	for p.total += len(text); p.total > maxPersistedTotalBytes; {
		p.texts.RemoveOldest()
	}
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
