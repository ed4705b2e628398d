package embedded

import (
	"context"
	"crypto/rand"
	"log/slog"
	random "math/rand/v2"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"madang/internal/worker"
)

const (
	// maxKeys bounds both memory and the pause of a sweep, which visits every key.
	maxKeys       = 20_000
	sweepInterval = time.Second
)

// Redis is a miniredis server. It can only listen on a port, so a random password closes it to others.
type Redis struct {
	server   *miniredis.Miniredis
	password string
	sweeper  *worker.Group
	swept    time.Time
}

// StartRedis starts an empty server.
func StartRedis(log *slog.Logger) (*Redis, error) {
	r := &Redis{server: miniredis.NewMiniRedis(), password: rand.Text(), sweeper: worker.NewGroup(log), swept: time.Now()}
	r.server.RequireAuth(r.password)
	if err := r.server.StartAddr("127.0.0.1:0"); err != nil {
		return nil, err
	}
	r.sweeper.Every(sweepInterval, "expire cached keys", r.sweep)
	return r, nil
}

// Options makes a client connect to this server.
func (r *Redis) Options() *redis.Options {
	return &redis.Options{Addr: r.server.Addr(), Password: r.password}
}

// sweep expires and evicts keys, neither of which miniredis does by itself. It evicts as Redis's
// volatile-random policy does, so a key without a TTL is safe.
func (r *Redis) sweep(context.Context) (more bool, err error) {
	now := time.Now()
	r.server.FastForward(now.Sub(r.swept))
	r.swept = now

	keys := r.server.Keys()
	excess := len(keys) - maxKeys
	if excess <= 0 {
		return false, nil
	}
	for _, i := range random.Perm(len(keys)) {
		if r.server.TTL(keys[i]) > 0 && r.server.Del(keys[i]) {
			if excess--; excess == 0 {
				break
			}
		}
	}
	return false, nil
}

// Close stops the server.
func (r *Redis) Close() error {
	r.sweeper.Stop()
	r.server.Close()
	return nil
}
