// Package password hashes passwords with argon2id. It also checks the hashes that users bring from another forum.
package password

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"madang/internal/fault"
)

const (
	saltBytes = 16
	keyBytes  = 32
	maxWait   = 8 * time.Second
	// format is the PHC string, which records its own cost, so a later release can raise it.
	format = "$argon2id$v=19$m=%d,t=%d,p=%d$%s"
)

type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// currentCost is OWASP's recommended minimum.
var currentCost = cost{memoryKiB: 19 << 10, passes: 2, lanes: 1}

// Decoy is the hash to check when a handle is unknown, and that of a user who has no password. It
// takes as long as a real one, and matches nothing.
var Decoy = encode(currentCost, make([]byte, saltBytes), make([]byte, keyBytes))

// Hasher runs no more hashes at once than there are processors, as each holds 19 MiB.
type Hasher struct{ slots *semaphore.Weighted }

// NewHasher makes a Hasher.
func NewHasher() *Hasher {
	return &Hasher{slots: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))}
}

// Hash returns what to store for a password.
func (h *Hasher) Hash(ctx context.Context, password string) (string, error) {
	if err := h.takeSlot(ctx); err != nil {
		return "", err
	}
	defer h.slots.Release(1)
	salt, c := make([]byte, saltBytes), currentCost
	rand.Read(salt)
	// Keyboards differ in whether they compose accents and Hangul, and the user cannot see which.
	return encode(c, salt, argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.passes, c.memoryKiB, c.lanes, keyBytes)), nil
}

// Matches reports whether a stored hash was made from the password.
func (h *Hasher) Matches(ctx context.Context, password, stored string) (bool, error) {
	matches := parse(stored)
	if matches == nil {
		return false, errors.New("a stored password hash cannot be read")
	}
	if err := h.takeSlot(ctx); err != nil {
		return false, err
	}
	defer h.slots.Release(1)
	// Another forum will have hashed it as it was typed.
	composed := norm.NFC.String(password)
	return matches([]byte(composed)) || composed != password && matches([]byte(password)), nil
}

// IsHash reports whether Matches can check a password against it.
func IsHash(stored string) bool { return parse(stored) != nil }

// IsCurrent reports whether a hash is of the kind and cost that Hash makes.
func IsCurrent(stored string) bool {
	c := currentCost
	return len(stored) == len(Decoy) && strings.HasPrefix(stored, fmt.Sprintf(format, c.memoryKiB, c.passes, c.lanes, ""))
}

func (h *Hasher) takeSlot(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	if err := h.slots.Acquire(ctx, 1); err != nil {
		return fault.Outage("password checking", err)
	}
	return nil
}

func encode(c cost, salt, key []byte) string {
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(format, c.memoryKiB, c.passes, c.lanes, text(salt)+"$"+text(key))
}
