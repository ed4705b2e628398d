package loads

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"madang/bench/dataset"
	"madang/bench/overload"
	"madang/bench/process"
	"madang/e2e/fleet"
)

func TestMain(m *testing.M) {
	overload.BeReaderIfAsked()
	if os.Getenv("MADANG_LOADS") != "" {
		os.Exit(fleet.Main(m))
	}
}

func TestSiteKeepsServingWithinItsMemory(t *testing.T) {
	site, err := overload.Seed(t.Context(), fleet.Binary(), t.TempDir(), overload.Whole)
	require.NoError(t, err)
	for _, load := range site.Loads() {
		t.Run(load.Name, func(t *testing.T) {
			result, err := site.Run(t.Context(), load)
			t.Log(result)
			require.NoError(t, err)
		})
	}
}

func TestSixteenLargePhotosAtOnceAreTakenWithinTheirMemory(t *testing.T) {
	site, err := overload.Seed(t.Context(), fleet.Binary(), t.TempDir(), overload.Small)
	require.NoError(t, err)
	result, err := site.Run(t.Context(), overload.Uploads)
	t.Log(result)
	require.NoError(t, err)
}

// A forum of this size is several times the caches that an import may have, and so fills them.
func TestImportStaysWithinItsCaches(t *testing.T) {
	forum := t.TempDir()
	require.NoError(t, dataset.WriteOldForum(forum, 100_000))
	peak, err := process.RunForPeak(process.Command(t.Context(), nil, fleet.Binary(), "import", "--from", "csv", forum, "--data", t.TempDir()))
	require.NoError(t, err)
	t.Logf("peak %.0f MB", peak/1e6)
	require.Less(t, peak, 300e6)
}
