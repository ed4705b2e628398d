package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/go-sql-driver/mysql"
	"github.com/nats-io/nats.go"
	"github.com/redis/go-redis/v9"

	"madang/internal/cache"
	"madang/internal/embedded"
	"madang/internal/sqldb"
	"madang/internal/stream"
)

func (s *Site) connectStores(ctx context.Context, topology stream.Topology) error {
	if s.settings.MySQL == "" || s.settings.NATS == "" {
		folder, err := embedded.HoldFolder(s.settings.Data)
		if err != nil {
			return err
		}
		s.onClose(folder.Close)
	}
	if err := s.connectRedis(ctx); err != nil {
		return fmt.Errorf("cannot use Redis: %w", withoutURL(err))
	}
	if err := s.connectBroker(ctx, topology); err != nil {
		return fmt.Errorf("cannot use NATS: %w", withoutURL(err))
	}
	return nil
}

func (s *Site) connectRedis(ctx context.Context) (err error) {
	options, err := s.redisOptions()
	if err != nil {
		return err
	}
	if s.Redis, err = cache.Connect(ctx, options); err != nil {
		return err
	}
	s.onClose(s.Redis.Close)
	if s.env.RedisHook != nil {
		s.Redis.AddHook(s.env.RedisHook)
	}
	return nil
}

func (s *Site) redisOptions() (*redis.Options, error) {
	if s.settings.Redis != "" {
		return redis.ParseURL(s.settings.Redis)
	}
	server, err := embedded.StartRedis(s.env.Log)
	if err != nil {
		return nil, err
	}
	s.onClose(server.Close)
	return server.Options(), nil
}

func (s *Site) connectBroker(ctx context.Context, topology stream.Topology) (err error) {
	var options []nats.Option
	if s.settings.NATS == "" {
		server, err := embedded.StartNATS(filepath.Join(s.settings.Data, "events"))
		if err != nil {
			return err
		}
		s.onClose(server.Close)
		options = append(options, server.Option())
	}
	if s.Bus, err = stream.Connect(ctx, s.settings.NATS, s.settings.Namespace, topology, s.env.Log, options...); err == nil {
		s.onStop(s.Bus.Close)
	}
	return err
}

// OpenDatabase opens one subgraph's database, and migrates it.
func (s Settings) OpenDatabase(ctx context.Context, subgraph string, schema sqldb.Schema) (*sqldb.DB, error) {
	if s.MySQL == "" {
		file := filepath.Join(s.Data, subgraph+".db")
		db, err := sqldb.OpenSQLite(ctx, file, schema)
		if err != nil {
			return nil, fmt.Errorf("cannot use the database %s: %w", file, err)
		}
		return db, nil
	}
	config, err := mysql.ParseDSN(s.MySQL)
	if err != nil {
		return nil, fmt.Errorf("--mysql must look like user:password@tcp(host:3306)/: %w", err)
	}
	name := cmp.Or(config.DBName, s.Namespace) + "_" + subgraph
	db, err := sqldb.OpenMySQL(ctx, config, name, schema)
	if err != nil {
		return nil, fmt.Errorf("cannot use the MySQL database %s: %w", name, err)
	}
	return db, nil
}

// withoutURL keeps a malformed URL, and the password in it, out of an error.
func withoutURL(err error) error {
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the URL is malformed: %w", malformed.Err)
	}
	return err
}
