// Package signing proves that a request comes from inside the site. A proof is a short-lived JWT
// (HS256), so that a router written in any language can make one.
//
// One page carries the same proof to several subgraphs, and parsing it costs more than many a resolver.
// So a process remembers the proofs that it has made or checked. Their expiry is still checked each time.
package signing

import (
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"madang/internal/lru"
)

const (
	// lifetime leaves room for clocks that differ between machines.
	lifetime = 5 * time.Minute
	// reusedFor is how long the same data gets the same proof.
	reusedFor = 10 * time.Second

	rememberedBytes = 2 << 20
)

// Key is the secret that all processes of a site share.
type Key []byte

type claims[T any] struct {
	jwt.RegisteredClaims
	Data T `json:"data"`
}

// subject is the data of a proof, or the proof itself, with all else that its validity depends on.
type subject[T comparable] struct {
	key, audience string
	of            T
}

type signed struct {
	proof   string
	data    any
	expires time.Time
}

var (
	byData  = lru.New[subject[any], *signed](rememberedBytes)
	byProof = lru.New[subject[string], *signed](rememberedBytes)
)

// Sign vouches for data. The audience keeps a proof made for one purpose from serving another.
func Sign[T comparable](key Key, audience string, data T) (string, error) {
	// A proof's expiry is in whole seconds, by the wall clock.
	about, expires := subject[any]{string(key), audience, data}, time.Now().Add(lifetime).Truncate(time.Second)
	if known, ok := byData.Get(about); ok && expires.Sub(known.expires).Abs() < reusedFor {
		return known.proof, nil
	}
	registered := jwt.RegisteredClaims{Audience: jwt.ClaimStrings{audience}, ExpiresAt: jwt.NewNumericDate(expires)}
	proof, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims[T]{registered, data}).SignedString([]byte(key))
	if err != nil {
		return "", err
	}
	made := &signed{proof, about.of, expires}
	byData.Add(about, made, 2*len(proof))
	byProof.Add(subject[string]{about.key, audience, proof}, made, 2*len(proof))
	return proof, nil
}

// Verify returns the data of a proof that Sign made with the same key and audience.
func Verify[T comparable](key Key, audience, proof string) (T, error) {
	about := subject[string]{string(key), audience, proof}
	if known, ok := byProof.Get(about); ok && time.Now().Before(known.expires) {
		if data, ok := known.data.(T); ok {
			return data, nil
		}
	}
	var verified claims[T]
	_, err := jwt.ParseWithClaims(proof, &verified, func(*jwt.Token) (any, error) { return []byte(key), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithAudience(audience), jwt.WithExpirationRequired())
	if err != nil {
		var none T
		return none, fmt.Errorf("the request is not signed by this site: %w", err)
	}
	byProof.Add(about, &signed{proof, verified.Data, verified.ExpiresAt.Time}, 2*len(proof))
	return verified.Data, nil
}
