package media

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/fault"
	"madang/internal/ids"
)

func TestOneMemberCannotFillTheSpool(t *testing.T) {
	s := &spool{byMember: map[ids.ID]int{}}
	require.True(t, s.add(1, maxSpooledByMember-5))
	held, err := s.receive(1, strings.NewReader("four"))
	require.NoError(t, err)

	_, err = s.receive(1, strings.NewReader("more"))
	require.Error(t, err)
	assert.Equal(t, "BUSY", fault.From(err).Reason)
	others, err := s.receive(2, strings.NewReader("more"))
	require.NoError(t, err)

	held.discard()
	others.discard()
	assert.Equal(t, map[ids.ID]int{1: maxSpooledByMember - 5}, s.byMember)
	assert.Equal(t, maxSpooledByMember-5, s.total)
}
