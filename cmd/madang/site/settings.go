package site

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"madang/gateway"
	"madang/internal/budget"
	"madang/internal/flagcheck"
	"madang/internal/mail"
	"madang/internal/text"
	"madang/subgraphs/account"
	"madang/subgraphs/search"
	"madang/subgraphs/timeline/cassandra"
)

// Settings is what the operator chooses. The tags make each a flag and a MADANG_ variable.
type Settings struct {
	SiteName      string   `default:"Madang" placeholder:"NAME" help:"The site's name, unless an admin has set another (${default})."`
	TimeZone      TimeZone `default:"UTC" placeholder:"ZONE" help:"The site's time zone, such as Asia/Seoul (${default})."`
	AdminPassword string   `placeholder:"PASSWORD" help:"For the user admin, whom the first start creates. Without it, a random one is printed."`

	Data      string `group:"Stores" default:"madang-data" placeholder:"DIR" help:"Where the embedded stores keep their data (${default})."`
	MySQL     string `group:"Stores" name:"mysql" placeholder:"DSN" help:"Use MySQL or Vitess instead of SQLite: user:password@tcp(host:3306)/"`
	Redis     string `group:"Stores" placeholder:"URL" help:"Use a Redis server or cluster: redis://host:6379"`
	NATS      string `group:"Stores" name:"nats" placeholder:"URL" help:"Use NATS with JetStream: nats://host:4222, and any other nodes after commas."`
	Namespace string `group:"Stores" default:"madang" placeholder:"NAME" help:"Starts the name of every database, key and stream, so that sites can share servers (${default})."`

	MySQLFor        map[string]string `group:"Stores" name:"mysql-for" placeholder:"NAME=DSN;..." help:"Give subgraphs a MySQL of their own."`
	RedisFor        map[string]string `group:"Stores" placeholder:"NAME=URL;..." help:"Give subgraphs, or the gateway, a Redis of their own."`
	NATSCredentials string            `group:"Stores" name:"nats-credentials" placeholder:"FILE" help:"A NATS credentials file. A password or a token goes in the URL."`
	NATSReplicas    int               `group:"Stores" name:"nats-replicas" placeholder:"N" help:"Copies of each stream. Without it, new streams have three on a cluster, and old ones stay as they are."`

	CacheMB int `group:"Stores" name:"cache-mb" default:"128" placeholder:"N" help:"Without --redis, the mebibytes of memory that the cache may hold (${default})."`

	ReadYourWrites time.Duration `group:"Stores" default:"250ms" placeholder:"DURATION" help:"The longest that a mutation waits for its change to show in queries (${default})."`

	Peers            []string      `group:"Connections" placeholder:"[NAME=]URL" help:"Where the subgraphs of other processes run. Repeat a name for each copy. A URL alone is for all the rest: http://{name}:8081"`
	PeerConnections  int           `group:"Connections" default:"128" placeholder:"N" help:"The most requests in flight to one copy of a subgraph (${default})."`
	PeerTimeout      time.Duration `group:"Connections" default:"10s" placeholder:"DURATION" help:"How long the gateway waits for a subgraph (${default})."`
	MySQLConnections int           `group:"Connections" name:"mysql-connections" default:"16" placeholder:"N" help:"The size of each subgraph's pool (${default})."`
	MySQLTimeout     time.Duration `group:"Connections" name:"mysql-timeout" default:"3s" placeholder:"DURATION" help:"How long connecting to MySQL may take (${default})."`
	RedisConnections int           `group:"Connections" default:"64" placeholder:"N" help:"The size of the pool for each Redis node (${default})."`
	RedisTimeout     time.Duration `group:"Connections" default:"2s" placeholder:"DURATION" help:"How long Redis may take to connect or to answer (${default})."`
	NATSTimeout      time.Duration `group:"Connections" name:"nats-timeout" default:"5s" placeholder:"DURATION" help:"How long NATS may take to connect or to confirm an event (${default})."`
	TLSCA            string        `group:"Connections" name:"tls-ca" placeholder:"FILE" help:"For MySQL, Redis, NATS, OpenSearch and peers: trust these PEM certificates instead of the system's."`
	TLSCert          string        `group:"Connections" name:"tls-cert" placeholder:"FILE" help:"A PEM client certificate for them."`
	TLSKey           string        `group:"Connections" name:"tls-key" placeholder:"FILE" help:"The client certificate's PEM key."`

	TrustedProxies []Network     `group:"Clients" placeholder:"ADDRESS" help:"Addresses or CIDR ranges whose X-Forwarded-For is believed, or none. Without it, a proxy on loopback is."`
	AllowedOrigins []string      `group:"Clients" placeholder:"ORIGIN" help:"Other origins whose pages may use the API, such as https://app.example.com."`
	GuestCache     bool          `group:"Clients" default:"true" help:"Let guests share responses for a second. Turn it off with --guest-cache=false."`
	SessionRecheck time.Duration `group:"Clients" default:"1m" placeholder:"DURATION" help:"How often an open subscription's session is checked (${default})."`
	Secret         string        `group:"Clients" placeholder:"TEXT" help:"Keys signatures and the hashes of client addresses. Separate services must share it. Without it, the site makes one and keeps it."`

	Mail mail.Settings `embed:""`

	Limits          gateway.Limits `embed:""`
	Rates           Rates          `embed:""`
	RequestTimeout  time.Duration  `group:"Limits" default:"20s" placeholder:"DURATION" help:"How long a client may take to send a request (${default})."`
	ResponseTimeout time.Duration  `group:"Limits" default:"1m" placeholder:"DURATION" help:"How long from a request's headers until the client must have read the response (${default})."`

	Images Images `embed:""`

	Slow time.Duration `group:"Monitoring" default:"1s" placeholder:"DURATION" help:"Log each operation and SQL query that takes longer (${default})."`

	HotLikeWeight    int `group:"Hot articles" default:"3" placeholder:"N" help:"What a like adds to a score (${default})."`
	HotCommentWeight int `group:"Hot articles" default:"2" placeholder:"N" help:"What a comment adds (${default})."`
	HotViewWeight    int `group:"Hot articles" default:"1" placeholder:"N" help:"What a view adds (${default})."`

	FanoutThreshold int `group:"Timelines" default:"10000" placeholder:"N" help:"The follower count from which an author is merged on read, not fanned out (${default})."`
	TimelineWindow  int `group:"Timelines" default:"800" placeholder:"N" help:"How many entries of a timeline the cache keeps (${default})."`
	TimelineDays    int `group:"Timelines" default:"365" placeholder:"N" help:"How far back home timelines reach (${default})."`

	Cassandra cassandra.Settings `embed:""`

	Search search.Settings `embed:""`
}

const (
	minSecret         = 32
	maxWeight         = 1000
	maxTimelineWindow = 4000
	maxPool           = 10_000
	maxReplicas       = 5
	minCacheMB        = 8
	defaultCacheMB    = 128
	maxCacheMB        = 1 << 20
	// maxTimelineDays stays within the longest TTL that Cassandra takes.
	maxTimelineDays = 3650
)

var namespacePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,38}$`)

// MemoryTarget is the soft limit for Go's runtime. The gateway's target has room for a cache of the
// default size, and a larger one raises it. Otherwise the garbage collector would run all the time.
func (s Settings) MemoryTarget() int64 {
	return s.Limits.MemoryTarget() + int64(max(0, s.CacheMB-defaultCacheMB))*budget.MiB
}

func (s Settings) check() error {
	if !namespacePattern.MatchString(s.Namespace) {
		return errors.New("--namespace must be a letter and then up to 38 of a-z, 0-9 and the underscore")
	}
	if s.ReadYourWrites < 0 {
		return errors.New("--read-your-writes must not be negative")
	}
	if s.Secret != "" && len(s.Secret) < minSecret {
		return fmt.Errorf("--secret must be at least %d characters; try openssl rand -hex 32", minSecret)
	}
	err := cmp.Or(
		s.Limits.Check(),
		s.Search.Check(),
		s.checkTLS(),
		s.Images.check(),
		s.Mail.Check(),
		flagcheck.Positive("--session-recheck", s.SessionRecheck),
		flagcheck.Positive("--request-timeout", s.RequestTimeout),
		flagcheck.Positive("--response-timeout", s.ResponseTimeout),
		flagcheck.Positive("--slow", s.Slow),
		flagcheck.Positive("--peer-timeout", s.PeerTimeout),
		flagcheck.Positive("--mysql-timeout", s.MySQLTimeout),
		flagcheck.Positive("--redis-timeout", s.RedisTimeout),
		flagcheck.Positive("--nats-timeout", s.NATSTimeout),
		flagcheck.Within("--cache-mb", s.CacheMB, minCacheMB, maxCacheMB),
		flagcheck.Within("--peer-connections", s.PeerConnections, 1, maxPool),
		flagcheck.Within("--mysql-connections", s.MySQLConnections, 1, maxPool),
		flagcheck.Within("--redis-connections", s.RedisConnections, 1, maxPool),
		flagcheck.Within("--nats-replicas", s.NATSReplicas, 0, maxReplicas),
		s.namesServices("--mysql-for", s.MySQLFor),
		s.namesServices("--redis-for", s.RedisFor),
		flagcheck.Within("--hot-like-weight", s.HotLikeWeight, 0, maxWeight),
		flagcheck.Within("--hot-comment-weight", s.HotCommentWeight, 0, maxWeight),
		flagcheck.Within("--hot-view-weight", s.HotViewWeight, 0, maxWeight),
		flagcheck.Within("--fanout-threshold", s.FanoutThreshold, 1, math.MaxInt32),
		flagcheck.Within("--timeline-window", s.TimelineWindow, 1, maxTimelineWindow),
		flagcheck.Within("--timeline-days", s.TimelineDays, 1, maxTimelineDays),
	)
	if err != nil {
		return err
	}
	if s.AdminPassword != "" {
		if err := account.CheckPassword("--admin-password", s.AdminPassword); err != nil {
			return err
		}
	}
	_, err = text.Required("--site-name", s.SiteName, account.MaxSiteName)
	return err
}

func (s Settings) namesServices(flag string, byService map[string]string) error {
	known := append(names(Subgraphs(s, Environment{})), Gateway)
	for name := range byService {
		// The name is not quoted: in a mistyped value it may hold a password.
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s takes NAME=VALUE, with a NAME out of %s", flag, strings.Join(known, ", "))
		}
	}
	return nil
}
