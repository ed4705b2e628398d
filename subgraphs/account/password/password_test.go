package password

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/fault"
)

func TestHashWaitsForAFreeSlotAndThenGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hasher := NewHasher()
		require.True(t, hasher.slots.TryAcquire(int64(runtime.GOMAXPROCS(0))))

		_, err := hasher.Hash(t.Context(), "password")
		assert.True(t, fault.Is(err, fault.Unavailable))
		_, err = hasher.Matches(t.Context(), "password", Decoy)
		assert.True(t, fault.Is(err, fault.Unavailable))

		hasher.slots.Release(1)
		hash, err := hasher.Hash(t.Context(), "password")
		require.NoError(t, err)
		matches, err := hasher.Matches(t.Context(), "password", hash)
		require.NoError(t, err)
		assert.True(t, matches)
	})
}

// No hash here is from this package. The first two are the ones that phpass and argon2 publish, and the rest are
// from libcrypt and Python.
func TestHashesOfOtherForumsMatchOnlyTheirPasswords(t *testing.T) {
	for hash, typed := range map[string]string{
		"$P$9IQRaTwmfeRo7ud9Fh4E2PdI0S3r.L0":                                             "test12345",
		"$argon2i$v=19$m=65536,t=2,p=4$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG":     "password",
		"$2y$05$abcdefghijklmnopqrstuuVMJuoYvK8M0I1b5rQJi2HZUjQt/fvgC":                   "old password",
		"sha256:12000:c2FsdHNhbHRzYWx0c2FsdHNhbHRzYWx0:Y1F2bdXL3qd0ohk3s2ZC4Stjnnv6wyPK": "비밀 password",
		"sha256:100:salt:LEOjurY1FLvPZIBZLLx2D50q3B5K6SxB":                               "it's",                           // Hashed with a backslash before the quote.
		"sha256:100:salt:GKUTLaRbeJ8GcZid3LVH5QLIclbwR5U+":                               "\u1107\u1175\u1106\u1175\u11af", // As a keyboard that decomposes sends it.
	} {
		for candidate, want := range map[string]bool{typed: true, typed + "x": false, "": false} {
			matches, err := NewHasher().Matches(t.Context(), candidate, hash)
			require.NoError(t, err)
			assert.Equal(t, want, matches, "%q against %s", candidate, hash)
		}
		assert.False(t, IsCurrent(hash), hash)
	}
	assert.True(t, IsCurrent(Decoy))
}

func TestHashThatIsUnknownOrCouldHoldASignInForMinutesIsNone(t *testing.T) {
	for _, hash := range []string{
		"", "hunter2", "5f4dcc3b5aa765d61d8327deb882cf99", "*2470C0C06DEE42FD1618BB99005ADCA2EC9D1E19",
		"$2y$31$" + strings.Repeat("a", 53), "$P$S" + strings.Repeat("a", 30), "sha256:2000000000:salt:" + strings.Repeat("a", 32),
		"sha256:1000:salt:", "sha256:1000:salt:" + strings.Repeat("=", 32), strings.Replace(Decoy, "m=19456", "m=4000000", 1),
		strings.Replace(Decoy, "m=19456", "m=500000", 1), strings.Replace(Decoy, "t=2", "t=99", 1),
	} {
		assert.False(t, IsBearable(hash), hash)
	}
}
