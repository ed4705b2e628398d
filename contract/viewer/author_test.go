package viewer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/viewer"
)

func TestPostWithoutAnAuthorIsNobodysToEditAndOnlyStaffsToDelete(t *testing.T) {
	guest, member, moderator := viewer.Viewer{}, viewer.Viewer{User: 1, Role: viewer.Member}, viewer.Viewer{User: 2, Role: viewer.Moderator}
	for _, by := range []viewer.Viewer{guest, member, moderator} {
		assert.Error(t, by.MayEdit(0), by.Role)
		assert.Equal(t, by == moderator, by.MayDelete(0) == nil, by.Role)
	}
	assert.NoError(t, member.MayEdit(member.User))
	assert.NoError(t, member.MayDelete(member.User))
}
