package rediscache

import (
	"context"

	"github.com/redis/go-redis/v9"
)

const keysPerScan = 1000

func (s server) Clear(ctx context.Context, namespace string) error {
	client := s.client
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return server{client: node}.Clear(ctx, namespace) })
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
		cursor = next
		if cursor == 0 || err != nil {
			return err
		}
	}
}
