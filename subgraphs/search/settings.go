package search

import (
	"cmp"
	"crypto/tls"
	"errors"
	"time"

	"madang/internal/flagcheck"
	"madang/subgraphs/search/index/opensearch"
)

const maxSearches = 10_000

// Settings is what the operator chooses. With neither OpenSearch nor SearchFolder, there is no search.
type Settings struct {
	OpenSearch    string        `group:"Search" name:"opensearch" placeholder:"URL" help:"Keep the index in OpenSearch: https://user:password@host:9200"`
	SearchFolder  string        `group:"Search" placeholder:"DIR" help:"Where the built-in index is kept. Without it, that is the data folder, or with both --mysql and --nats there is none."`
	SearchTimeout time.Duration `group:"Search" default:"3s" placeholder:"DURATION" help:"How long a search may take, with its wait for a turn (${default})."`
	MaxSearches   int           `group:"Search" default:"4" placeholder:"N" help:"The searches that one process runs at once. Four times as many may wait (${default})."`

	// Namespace starts the name of the index in OpenSearch.
	Namespace string `kong:"-"`
	// Secure, if set, adds the site's certificates to a connection to OpenSearch.
	Secure func(*tls.Config) error `kong:"-"`
}

// Check refuses flags that cannot work.
func (s Settings) Check() error {
	if s.OpenSearch != "" {
		if s.SearchFolder != "" {
			return errors.New("--opensearch and --search-folder each name a place for the index; give one")
		}
		if _, err := opensearch.ParseURL(s.OpenSearch); err != nil {
			return errors.New("--opensearch must look like https://user:password@host:9200")
		}
	}
	return cmp.Or(flagcheck.Positive("--search-timeout", s.SearchTimeout), flagcheck.Within("--max-searches", s.MaxSearches, 1, maxSearches))
}
