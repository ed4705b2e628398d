package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	poolSize       = 64
	commandTimeout = 2 * time.Second
)

func init() {
	// go-redis prints what it also returns, in a format of its own.
	logging.Disable()
}

// Connect reaches Redis with the settings that the cache relies on.
func Connect(ctx context.Context, options *redis.Options) (*redis.Client, error) {
	options.MaxRetries = -1 // A retried command may already have run.
	options.Protocol = 2    // In RESP3, miniredis answers HRANDFIELD with the wrong type.
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	options.DialTimeout, options.ReadTimeout = commandTimeout, commandTimeout
	options.PoolSize, options.MaxActiveConns = poolSize, poolSize
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	client := redis.NewClient(options)
	if err := client.Ping(ctx).Err(); err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return client, nil
}
