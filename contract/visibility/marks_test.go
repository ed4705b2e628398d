package visibility_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/visibility"
	"madang/internal/ids"
)

func TestMarksComeOutTheSameInAnyOrderAndNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var marks visibility.Marks
		taken, undone := map[ids.ID]bool{}, map[ids.ID]bool{}
		for range random.IntN(10) {
			mark := visibility.Mark{Action: ids.ID(1 + random.IntN(3)), Undone: random.IntN(3) == 0}
			before, copied := marks, slices.Clone(marks)
			marks = marks.With(mark)
			require.Equal(t, copied, before, "callers compare the old marks with the new")
			require.True(t, marks.Has(mark))
			taken[mark.Action], undone[mark.Action] = true, undone[mark.Action] || mark.Undone
		}
		var inForce []ids.ID
		for action := range taken {
			if !undone[action] {
				inForce = append(inForce, action)
			}
		}
		require.ElementsMatch(t, inForce, marks.InForce())
		require.Equal(t, len(inForce) > 0, marks.Hide())
		require.Len(t, marks, len(taken))
	}
}

func TestDeleteOutranksAHideWhichOutranksAHold(t *testing.T) {
	hide, undone := visibility.Marks{{Action: 1}}, visibility.Marks{{Action: 1, Undone: true}}
	assert.Equal(t, visibility.Deleted, visibility.StateOf(true, true, hide))
	assert.Equal(t, visibility.Hidden, visibility.StateOf(false, true, hide))
	assert.Equal(t, visibility.Held, visibility.StateOf(false, true, undone))
	assert.Equal(t, visibility.Live, visibility.StateOf(false, false, undone))
}
