package opensearch

import (
	"context"
	"net/http"
	"time"

	"madang/internal/worker"
)

const leasePoll = time.Second

// shardCopy is the statistics of a primary or a replica.
type shardCopy struct {
	Writes struct {
		Last int64 `json:"max_seq_no"`
	} `json:"seq_no"`
	Retention struct {
		Leases []struct {
			From int64 `json:"retaining_seq_no"`
		}
	} `json:"retention_leases"`
	Merges struct{ Current int }
}

// Erase implements index.Engine.
//
// A removed document stays in its segment until a merge, and a merge keeps it while a lease says that a replica may
// yet need to hear of its removal. Leases move on every 30 seconds. So this waits for them, then merges, and then
// commits, which frees the old segments and the transaction log.
func (x *Index) Erase(ctx context.Context) error {
	const flush = "_flush?force=true"
	if err := x.maintain(ctx, flush); err != nil {
		return err
	}
	if err := x.awaitLeases(ctx); err != nil {
		return err
	}
	for _, step := range []string{flush, "_forcemerge?only_expunge_deletes=true", "_refresh", flush} {
		if err := x.maintain(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// awaitLeases also waits for the merges that began before, as those may carry removed documents along.
func (x *Index) awaitLeases(ctx context.Context) error {
	var last map[string]int64
	for {
		var answer struct {
			Indices map[string]struct{ Shards map[string][]shardCopy }
		}
		if err := x.ask(ctx, http.MethodGet, "_stats/merge?level=shards", nil, &answer); err != nil {
			return err
		}
		shards := answer.Indices[x.config.Name].Shards
		if last == nil {
			last = lastWrites(shards)
		}
		if arePast(shards, last) {
			return nil
		}
		if !worker.Sleep(ctx, leasePoll) {
			return ctx.Err()
		}
	}
}

func lastWrites(shards map[string][]shardCopy) map[string]int64 {
	last := map[string]int64{}
	for shard, copies := range shards {
		last[shard] = -1
		for _, c := range copies {
			last[shard] = max(last[shard], c.Writes.Last)
		}
	}
	return last
}

func arePast(shards map[string][]shardCopy, last map[string]int64) bool {
	for shard, copies := range shards {
		for _, c := range copies {
			for _, lease := range c.Retention.Leases {
				if lease.From <= last[shard] || c.Merges.Current > 0 {
					return false
				}
			}
		}
	}
	return true
}
