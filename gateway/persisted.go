package gateway

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/tidwall/gjson"

	"madang/internal/fault"
	"madang/internal/lru"
)

const (
	maxPersistedQueryBytes = 64 << 10
	maxPersistedTotalBytes = 8 << 20
)

// errNotPersisted has the very message that Apollo's clients look for.
var errNotPersisted = fault.New(fault.NotPersisted, "PersistedQueryNotFound")

// persistedQueries is Apollo's automatic persisted queries: a client sends a hash in place of the
// text, and the text as well only if the hash is unknown. So forgetting one costs a round trip.
type persistedQueries struct{ texts *lru.Cache[string, string] }

func newPersistedQueries() *persistedQueries {
	return &persistedQueries{lru.New[string, string](maxPersistedTotalBytes)}
}

// resolve returns the request's text, and whether the client wants it kept.
func (p *persistedQueries) resolve(request *params) (text string, isNew bool, err error) {
	extension := gjson.GetBytes(request.Extensions, "persistedQuery")
	if extension.Type == gjson.Null {
		return request.Query, false, nil
	}
	hash := strings.ToLower(extension.Get("sha256Hash").Str)
	if extension.Get("version").Num != 1 || hash == "" {
		return "", false, fault.Malformed("persistedQuery", "persistedQuery must have version 1 and a sha256Hash")
	}
	if request.Query == "" {
		text, err := p.get(hash)
		return text, false, err
	}
	if hash != hashOf(request.Query) {
		return "", false, fault.Malformed("sha256Hash", "sha256Hash is not the hash of the query")
	}
	return request.Query, true, nil
}

func (p *persistedQueries) get(hash string) (string, error) {
	if text, ok := p.texts.Get(hash); ok {
		return text, nil
	}
	return "", errNotPersisted
}

func (p *persistedQueries) add(text string) {
	if len(text) <= maxPersistedQueryBytes {
		// Cloned, since the text of a GET may be a slice of a much longer URL.
		p.texts.Add(hashOf(text), strings.Clone(text), len(text))
	}
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
