package teststores

import (
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// S3 is the address of a new folder in the bucket that MADANG_TEST_S3 names. Without that, the test is skipped.
// Its files stay until the server is stopped.
func S3(t testing.TB) string {
	bucket := os.Getenv("MADANG_TEST_S3")
	if bucket == "" {
		t.Skip("needs MADANG_TEST_S3: scripts/servers start seaweedfs")
	}
	address, err := url.Parse(bucket)
	require.NoError(t, err)
	return address.JoinPath(strings.ToLower(rand.Text())).String()
}
