package cache

import (
	"context"

	"github.com/redis/go-redis/v9"
)

const keysPerScan = 1000

// Clear deletes every key of a namespace, on each node of a cluster.
func Clear(ctx context.Context, client redis.UniversalClient, namespace string) error {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return Clear(ctx, node, namespace) })
	}
	for cursor := uint64(0); ; {
		keys, next, err := client.Scan(ctx, cursor, namespace+":*", keysPerScan).Result()
		if err != nil {
			return err
		}
		// One command for each key, as they may be in different slots.
		_, err = client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for _, key := range keys {
				pipe.Unlink(ctx, key)
			}
			return nil
		})
		if cursor = next; cursor == 0 || err != nil {
			return err
		}
	}
}
