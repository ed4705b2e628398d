// Package opensearch keeps the search index on an OpenSearch server.
//
// The server analyses nothing: a field is the site's own terms with spaces between them. A comment is the child
// of its article in a join field, so one write moves or hides a whole thread. A post's revision is its external
// version, by which the server ignores a late write.
//
// It speaks plain HTTP. It needs about ten endpoints, and a client library would bring the types of several hundred.
package opensearch

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"sync/atomic"
)

const indexMissing = "index_not_found_exception"

// Config says where the index is.
type Config struct {
	// URL may hold a user and a password.
	URL string
	// Secure, if set, adds certificates to the connections.
	Secure func(*tls.Config) error
	// Name is that of the index. Its alias adds "_posts".
	Name string
	// Version is that of the terms. An index of another version is replaced.
	Version int
}

// Index is an index.Engine.
type Index struct {
	config Config
	client *client
	// isReady means that the index was there, at this version, when it was last asked for.
	isReady atomic.Bool
}

// New does not connect. The index is made whenever it is found to be missing.
func New(config Config) (*Index, error) {
	client, err := newClient(config)
	return &Index{config: config, client: client}, err
}

// Close implements index.Engine.
func (x *Index) Close() error {
	x.client.transport.CloseIdleConnections()
	return nil
}

// alias is what requests name. A write to an index that was lost would make a new one, with a guessed mapping,
// but a write can insist on an alias.
func (x *Index) alias() string { return x.config.Name + "_posts" }

// ask sends a request to one of the index's endpoints.
func (x *Index) ask(ctx context.Context, method, endpoint string, body, answer any) error {
	if !x.isReady.Load() {
		if _, err := x.ID(ctx); err != nil {
			return err
		}
	}
	return x.noteLoss(x.client.ask(ctx, method, "/"+x.alias()+"/"+endpoint, body, answer))
}

func (x *Index) noteLoss(err error) error {
	if isRefusal(err, indexMissing) {
		x.isReady.Store(false)
	}
	return err
}

// ID implements index.Engine. It also makes the index, or replaces one of another version.
func (x *Index) ID(ctx context.Context) (string, error) {
	path := "/" + x.config.Name
	// It may have to delete the index, make it, and then read it. Another process may be doing the same.
	for range 4 {
		id, version, err := x.describe(ctx)
		switch {
		case err == nil && version == x.config.Version:
			if !x.isReady.Load() {
				// A new index refuses searches until its shards have started. If this fails, those say why.
				_ = x.client.ask(ctx, http.MethodGet, "/_cluster/health"+path+"?wait_for_active_shards=1&timeout=10s", nil, nil)
				x.isReady.Store(true)
			}
			return id, nil
		case err == nil:
			err = x.client.ask(ctx, http.MethodDelete, path+"?ignore_unavailable=true", nil, nil)
		case isRefusal(err, indexMissing):
			err = x.client.ask(ctx, http.MethodPut, path, x.definition(), nil)
		}
		if err != nil && !isRefusal(err, "resource_already_exists_exception") {
			return "", err
		}
	}
	return "", fmt.Errorf("the OpenSearch index %s keeps being replaced", x.config.Name)
}

func (x *Index) describe(ctx context.Context) (id string, version int, err error) {
	var answer map[string]struct {
		Mappings struct {
			Meta struct{ Version int } `json:"_meta"`
		}
		Settings struct{ Index struct{ UUID string } }
	}
	err = x.client.ask(ctx, http.MethodGet, "/"+x.config.Name+"?filter_path=*.mappings._meta,*.settings.index.uuid", nil, &answer)
	return answer[x.config.Name].Settings.Index.UUID, answer[x.config.Name].Mappings.Meta.Version, err
}

func (x *Index) definition() object {
	terms, name := object{"type": "text", "analyzer": "whitespace"}, object{"type": "keyword", "doc_values": false}
	return object{
		"aliases": object{x.alias(): object{}},
		"settings": object{
			"auto_expand_replicas": "0-1",
			"refresh_interval":     "500ms",
			// Otherwise a forgotten post's version would go on refusing lower ones for a minute.
			"gc_deletes": "-1",
			// These two are for Erase. By default a few removed documents do not get a segment rewritten, and a
			// replica that is away has them all kept for 12 hours.
			"merge.policy.expunge_deletes_allowed": 0,
			"soft_deletes.retention_lease.period":  "10m",
		},
		"mappings": object{
			"_meta":   object{"version": x.config.Version},
			"dynamic": false,
			"_source": object{"excludes": []string{titleField, bodyField}},
			"properties": object{
				titleField: terms, bodyField: terms, "board": object{"type": "keyword"}, "author": name, "shard": name,
				"id": object{"type": "long"}, "comment": object{"type": "byte"},
				// Without this setting every refresh would pay for the join, also while nobody searches.
				"thread": object{"type": "join", "relations": object{articleRole: commentRole}, "eager_global_ordinals": false},
			},
		},
	}
}

func (x *Index) refresh(ctx context.Context) error { return x.maintain(ctx, "_refresh") }

// maintain has every shard do something. The server answers 200 even if some have failed.
func (x *Index) maintain(ctx context.Context, endpoint string) error {
	var answer struct {
		Shards struct{ Successful, Failed int } `json:"_shards"`
	}
	err := x.ask(ctx, http.MethodPost, endpoint, nil, &answer)
	if err == nil && (answer.Shards.Failed > 0 || answer.Shards.Successful == 0) {
		return fmt.Errorf("not all shards of the OpenSearch index %s did %s", x.config.Name, endpoint)
	}
	return err
}
