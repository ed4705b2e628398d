package follow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/internal/apitest"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func deletion(user *hosttest.User) stream.Event {
	return event.AccountDeleted.Event(0, event.Deletion{User: user.User})
}

func rowsOf(h *hosttest.Host, user ids.ID) int {
	return h.Rows("followings WHERE user_id = ? OR followed_id = ?", user, user) + h.Rows("followers WHERE user_id = ? OR follower_id = ?", user, user) +
		h.Rows("blocks WHERE user_id = ? OR blocked_id = ?", user, user)
}

func TestErasureLeavesNoRowOfTheUserAndTheOthersAsTheyWere(t *testing.T) {
	t.Parallel()
	h, users := start(t, 5)
	leaver, friend, former := users[0], users[1], users[2]
	seedFollowers(h, leaver, 30) // More than one chunk.
	follow(leaver, friend)
	follow(friend, leaver)
	follow(friend, former)
	follow(former, friend)
	follow(leaver, former)
	unfollow(leaver, former)
	block(leaver, users[3])
	block(users[4], leaver)
	block(users[4], users[3])
	h.Settle()

	h.Deliver(deletion(leaver), deletion(leaver))
	assert.Zero(t, rowsOf(h, leaver.User))
	assert.Equal(t, "[0,0,false]", state(friend, leaver))
	assert.Equal(t, "[1,1,true]", state(former, friend))
	assert.Equal(t, "[1,1,true]", state(friend, former))
	assert.Equal(t, 1, h.Rows("blocks"))
	assert.Equal(t, "SESSION_ENDED", leaver.Reason(followUser, vars{"id": friend.ID}))

	// Account still answers that the user exists, as it did for these when they were under way.
	follow(former, leaver)
	block(friend, leaver)
	h.Deliver(event.FollowChanged.Event(leaver.User, event.Follow{Follower: leaver.User, Followed: friend.User, Since: h.NewID(), Version: 1}))
	assert.Zero(t, rowsOf(h, leaver.User))
	assert.Equal(t, "[1,1,true]", state(former, friend))
	assert.Equal(t, "[1,1,true]", state(friend, former))
}

func TestCountsAreExactAfterFollowsRaceAnErasureAndBlocks(t *testing.T) {
	t.Parallel()
	h, users := start(t, 10)
	leaver, blocker, others := users[0], users[1], users[2:]
	apitest.Together(len(others), func(i int) {
		other := others[i]
		for round := range 3 {
			if i == 0 && round == 1 {
				h.Enqueue(deletion(leaver))
			}
			mutation := []string{followUser, unfollowUser}[round%2]
			leaver.Send(mutation, vars{"id": other.ID})
			other.Send(mutation, vars{"id": leaver.ID})
		}
		apitest.Together(2, func(side int) {
			[]*hosttest.User{other, blocker}[side].Send([]string{followUser, blockUser}[side], vars{"id": []string{blocker.ID, other.ID}[side]})
		})
	})
	h.Settle()
	assert.Zero(t, rowsOf(h, leaver.User))
	assert.Equal(t, len(others), h.Rows("blocks"))
	for _, user := range users {
		assert.Equal(t, "[0,0,false]", state(blocker, user))
	}
}
