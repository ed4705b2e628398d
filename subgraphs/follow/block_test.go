package follow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

const (
	blockUser    = `mutation($id: ID!) { blockUser(userId: $id) { user { viewerBlocks } } }`
	unblockUser  = `mutation($id: ID!) { unblockUser(userId: $id) { user { viewerBlocks } } }`
	blockedUsers = `query($after: String) { blockedUsers(first: 2, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`
)

func block(by, whom *hosttest.User)   { by.Ask(blockUser, vars{"id": whom.ID}) }
func unblock(by, whom *hosttest.User) { by.Ask(unblockUser, vars{"id": whom.ID}) }

func TestBlockEndsBothFollowsAndRefusesNewOnes(t *testing.T) {
	t.Parallel()
	h, users := start(t, 2)
	ana, bo := users[0], users[1]
	follow(ana, bo)
	follow(bo, ana)

	assert.True(t, ana.Ask(blockUser, vars{"id": bo.ID}).Get("blockUser.user.viewerBlocks").Bool())
	assert.Zero(t, h.Rows("followings"), "both have ended when it returns")
	assert.Equal(t, "BLOCKED", ana.Reason(followUser, vars{"id": bo.ID}))
	assert.Equal(t, "BLOCKED", bo.Reason(followUser, vars{"id": ana.ID}))
	assert.Equal(t, "false", bo.Entity("User", ana.ID, "viewerBlocks").Get("viewerBlocks").Raw)
	assert.Equal(t, "false", h.Guest().Entity("User", bo.ID, "viewerBlocks").Get("viewerBlocks").Raw)
	h.Settle()
	assert.Equal(t, "[0,0,false]", state(ana, bo))
	assert.Equal(t, "[0,0,false]", state(bo, ana))

	assert.Equal(t, "false", ana.Ask(unblockUser, vars{"id": bo.ID}).Get("unblockUser.user.viewerBlocks").Raw)
	follow(bo, ana)
	h.Deliver(event.BlockChanged.Event(ana.User, event.BlockChange{Blocker: ana.User, Blocked: bo.User}))
	assert.Equal(t, "[1,0,true]", state(bo, ana), "the block's late event spares a follow from after the unblock")
}

func TestFollowThatCommitsAfterABlockIsEndedByItsEvent(t *testing.T) {
	t.Parallel()
	h, users := start(t, 2)
	ana, bo := users[0], users[1]
	block(ana, bo)
	h.Settle()
	since := h.NewID()
	h.Insert("followings (id, user_id, followed_id)", [][]any{{since, bo.User, ana.User}})
	h.Insert("follow_counts (id, following, version)", [][]any{{bo.User, 1, 1}})
	h.Deliver(event.FollowChanged.Event(bo.User, event.Follow{Follower: bo.User, Followed: ana.User, Since: since, Version: 1}))
	assert.Equal(t, "[0,0,false]", state(bo, ana))
	assert.Equal(t, "[0,0,false]", state(ana, bo))
}

func TestBlocksAreListedNewestFirst(t *testing.T) {
	t.Parallel()
	h, users := start(t, 5)
	me := users[0]
	for _, i := range []int{1, 3, 2, 4, 1} {
		block(me, users[i])
	}
	unblock(me, users[4])
	block(users[4], me)
	assert.Equal(t, [][]string{{users[2].ID, users[3].ID}, {users[1].ID}}, apitest.PageFields(me.Pages(blockedUsers, nil, "blockedUsers"), "id"))
	assert.Equal(t, "UNAUTHENTICATED", h.Guest().Refusal(blockedUsers, nil))

	listed := batch.Map(hosttest.Call(h, call.ListBlocks, me.User), func(b call.Block) ids.ID { return b.Blocked })
	assert.Equal(t, []ids.ID{users[2].User, users[3].User, users[1].User}, listed)
	assert.Equal(t, []bool{true, false, true}, hosttest.Call(h, call.CheckBlocks, []call.Block{
		{Blocker: me.User, Blocked: users[1].User}, {Blocker: me.User, Blocked: users[4].User}, {Blocker: users[4].User, Blocked: me.User},
	}))
}

func TestBlockIsRefusedForOneselfNobodyAndOneTooMany(t *testing.T) {
	t.Parallel()
	h, users := start(t, 3)
	me, seeded := users[0], make([][]any, 999)
	for i := range seeded {
		seeded[i] = []any{i + 1, me.User, i + 1}
	}
	h.Insert("blocks (id, user_id, blocked_id)", seeded)
	block(me, users[1])
	block(me, users[1])
	for id, want := range map[string]string{me.ID: "YOURSELF userId", graph.UserID(h.NewID()): "NO_USER", users[2].ID: "TOO_MANY userId 1000"} {
		assert.Equal(t, want, me.Reason(blockUser, vars{"id": id}))
	}
	assert.Equal(t, 1000, h.Rows("blocks"))
}
