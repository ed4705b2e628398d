package visibility_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/batch"
)

func TestWhoSeesWhat(t *testing.T) {
	const author = 1
	viewers := []viewer.Viewer{{}, {User: 2, Role: viewer.Member}, {User: author, Role: viewer.Member}, {User: 3, Role: viewer.Moderator}}
	const none, byID, listed = visibility.None, visibility.ByID, visibility.Listed
	// The sights are those of a guest, a member, the author and a moderator.
	for post, want := range map[visibility.Post][]visibility.Sight{
		{Readers: visibility.Everyone}:                            {listed, listed, listed, listed},
		{Readers: visibility.Members}:                             {none, listed, listed, listed},
		{Readers: visibility.Staff}:                               {none, none, none, listed},
		{Readers: visibility.Everyone, State: visibility.Hidden}:  {none, none, byID, byID},
		{Readers: visibility.Staff, State: visibility.Hidden}:     {none, none, none, byID},
		{Readers: visibility.Everyone, State: "OF_A_LATER_KIND"}:  {none, none, byID, byID},
		{Readers: visibility.Everyone, State: visibility.Deleted}: {none, none, none, none},
	} {
		post.Author = author
		assert.Equal(t, want, batch.Map(viewers, func(by viewer.Viewer) visibility.Sight { return visibility.Of(by, post) }), "%+v", post)
	}
	assert.Equal(t, none, visibility.Of(viewer.Viewer{}, visibility.Post{State: visibility.Hidden}), "a guest is not the author of a post that has none")
}
