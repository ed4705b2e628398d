package rediscache

import (
	"context"

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
)

// Run runs a script once for each key, in one pipeline.
func Run(ctx context.Context, client redis.UniversalClient, script *redis.Script, keys ...string) ([]*redis.Cmd, error) {
	return server{client: client}.run(ctx, script, batch.Map(keys, func(key string) invocation { return invocation{keys: []string{key}} })...)
}
