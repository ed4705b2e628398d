package upgrade

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"madang/e2e/fleet"
)

// lastRelease is the commit to upgrade from. After a release, move it and raise release.Number.
const lastRelease = "e908861c4157367cf652473b30e8a130b5014f95"

func TestMain(m *testing.M) {
	if os.Getenv("MADANG_UPGRADE") != "" {
		os.Exit(fleet.Main(m))
	}
	os.Exit(m.Run())
}

func skipUnlessAsked(t *testing.T) {
	if os.Getenv("MADANG_UPGRADE") == "" {
		t.Skip("set MADANG_UPGRADE=1 to build the last release and upgrade from it")
	}
}

// released is a checkout of the last release, and its command.
type released struct{ checkout, binary string }

var building sync.Mutex

// lastReleased builds the release, unless it is in the cache.
func lastReleased(t *testing.T) released {
	skipUnlessAsked(t)
	building.Lock()
	defer building.Unlock()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	checkout := filepath.Join(cache, "madang", "release-"+lastRelease)
	found := released{checkout, filepath.Join(checkout, "madang")}
	if _, err := os.Stat(found.binary); err == nil {
		return found
	}

	// The folder gets its name last, so that a build which is cut short is never taken for done.
	require.NoError(t, os.MkdirAll(filepath.Dir(checkout), 0o700))
	unfinished, err := os.MkdirTemp(filepath.Dir(checkout), "unfinished-") //nolint:usetesting // A rename needs the same file system.
	require.NoError(t, err)
	defer os.RemoveAll(unfinished)
	source := filepath.Join(t.TempDir(), "source.tar")
	mustRunIn(t, fleet.Root(t), "git", "archive", "--output", source, lastRelease)
	mustRunIn(t, unfinished, "tar", "-xf", source)
	mustRunIn(t, unfinished, "go", "build", "-buildvcs=false", "-o", "madang", "./cmd/madang")
	if err := os.Rename(unfinished, checkout); err != nil {
		require.FileExists(t, found.binary, err) // Another run may have been quicker.
	}
	return found
}

func mustRunIn(t *testing.T, folder, program string, args ...string) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s: %s", cmd, output)
}
