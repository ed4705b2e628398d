package path_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/subgraphs/comment/path"
)

func FuzzRepliesSortInsideTheirParent(f *testing.F) {
	f.Add("0000z", uint32(61))
	f.Add("zzzzzabcdz", uint32(916_132_830))
	f.Add("0000~", uint32(0))
	f.Add("", uint32(1))
	f.Fuzz(func(t *testing.T, text string, earlier uint32) {
		if !path.IsValid(text) {
			return
		}
		assert.Regexp(t, `^([0-9A-Za-z]{5}){1,50}$`, text)
		parent := path.Path(text)
		second, err := parent.Child(int64(earlier) + 1)
		if err != nil {
			assert.ErrorIs(t, err, path.ErrFull)
			return
		}
		first, err := parent.Child(int64(earlier))
		require.NoError(t, err)
		assert.IsIncreasing(t, []path.Path{parent, first, first.End(), second, parent.End()})
		assert.Equal(t, parent.Depth()+1, first.Depth())
	})
}
