package timeline_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/events/stream"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/timeline"
)

func TestFanOutThatTheFirstReleaseQueuedGoesOnToTheEnd(t *testing.T) {
	t.Parallel()
	n := start(hosttest.New(t), timeline.Settings{})
	author := n.Member()
	followers := n.addFollowers(author, 700)
	payload := fmt.Sprintf(`{"author":"%s","article":{"id":"%s","board":"%s"},"after":"%s"}`, author.User, n.NewID(), n.NewID(), followers[99])
	n.Deliver(stream.Event{Topic: "fan_out_continued", Shard: author.User, Payload: json.RawMessage(payload)})
	assert.Equal(t, 600, n.Rows("deliveries"))
}
