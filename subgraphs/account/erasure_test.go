package account_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/apitest"
	"madang/internal/host"
	"madang/subgraphs/account"
	"madang/subgraphs/account/api"
	"madang/subgraphs/internal/hosttest"
)

func TestScrubThatFailsIsPutOffAndThenFinished(t *testing.T) {
	t.Parallel()
	a := accounts{hosttest.New(t)}
	for _, owner := range []call.PostOwner{call.Articles, call.Comments} {
		hosttest.Answer(a.Host, owner.ByAuthor, func(call.AuthorRange) []call.Standing { return nil })
	}
	hosttest.Answer(a.Host, call.ListLikes, func(call.LikerRange) []call.Like { return nil })
	var scrubs atomic.Int32
	subgraph := api.Subgraph(account.Settings{TimeZone: time.UTC, AdminPassword: password})
	startService := subgraph.Start
	subgraph.Start = func(ctx context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
		h.Scrub = func(context.Context) error {
			if scrubs.Add(1) == 1 {
				return errors.New("a reader is in the way")
			}
			return nil
		}
		return startService(ctx, h)
	}
	a.Start(subgraph, event.UserChanged.Name, event.AccountDeleted.Name)

	a.signUp("leaver").Ask(`mutation($password: String!) { deleteAccount(password: $password, deletePosts: true) { deletedId } }`, vars{"password": password})

	apitest.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 1, a.Rows("deletions WHERE due_at > ended_at")) })
	assert.EqualValues(t, 1, scrubs.Load(), "it is not tried again while the clock stands")
	apitest.Eventually(t, func(t *assert.CollectT) {
		a.Clock.Advance(time.Minute)
		assert.Zero(t, a.Rows("deletions WHERE due_at IS NOT NULL"))
	})
	assert.EqualValues(t, 2, scrubs.Load())
}
