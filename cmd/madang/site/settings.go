package site

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"time"

	"madang/gateway"
	"madang/internal/text"
	"madang/subgraphs/account"
	"madang/subgraphs/timeline/cassandra"
)

// Settings is what the operator chooses. The tags make each a flag and a MADANG_ variable.
type Settings struct {
	SiteName      string   `default:"Madang" placeholder:"NAME" help:"The site's name (${default})."`
	TimeZone      TimeZone `default:"UTC" placeholder:"ZONE" help:"The site's time zone, such as Asia/Seoul (${default})."`
	AdminPassword string   `placeholder:"PASSWORD" help:"For the user admin, whom the first start creates. Without it, a random one is printed."`

	Data      string `group:"Stores" default:"madang-data" placeholder:"DIR" help:"Where the embedded stores keep their data (${default})."`
	MySQL     string `group:"Stores" name:"mysql" placeholder:"DSN" help:"Use MySQL instead of SQLite: user:password@tcp(host:3306)/"`
	Redis     string `group:"Stores" placeholder:"URL" help:"Use a Redis server: redis://host:6379"`
	NATS      string `group:"Stores" name:"nats" placeholder:"URL" help:"Use a NATS server with JetStream: nats://host:4222"`
	Namespace string `group:"Stores" default:"madang" placeholder:"NAME" help:"Starts the name of every database, key and stream, so that sites can share servers (${default})."`

	ReadYourWrites time.Duration `group:"Stores" default:"250ms" placeholder:"DURATION" help:"The longest that a mutation waits for its change to show in queries (${default})."`

	TrustedProxies []Network     `group:"Clients" placeholder:"ADDRESS" help:"Addresses or CIDR ranges whose X-Forwarded-For is believed."`
	AllowedOrigins []string      `group:"Clients" placeholder:"ORIGIN" help:"Other origins whose pages may use the API, such as https://app.example.com."`
	GuestCache     bool          `group:"Clients" default:"true" help:"Let guests share responses for a second. Turn it off with --guest-cache=false."`
	SessionRecheck time.Duration `group:"Clients" default:"1m" placeholder:"DURATION" help:"How often an open subscription's session is checked (${default})."`
	Secret         string        `group:"Clients" placeholder:"TEXT" help:"Keys signatures and the hashes of client addresses. Processes of one site must share it. Without it, each start makes one."`

	Limits          gateway.Limits `embed:""`
	RequestTimeout  time.Duration  `group:"Limits" default:"20s" placeholder:"DURATION" help:"How long a client may take to send a request (${default})."`
	ResponseTimeout time.Duration  `group:"Limits" default:"1m" placeholder:"DURATION" help:"How long from a request's headers until the client must have read the response (${default})."`

	HotLikeWeight    int `group:"Hot articles" default:"3" placeholder:"N" help:"What a like adds to a score (${default})."`
	HotCommentWeight int `group:"Hot articles" default:"2" placeholder:"N" help:"What a comment adds (${default})."`
	HotViewWeight    int `group:"Hot articles" default:"1" placeholder:"N" help:"What a view adds (${default})."`

	FanoutThreshold int `group:"Timelines" default:"10000" placeholder:"N" help:"The follower count from which an author is merged on read, not fanned out (${default})."`
	TimelineWindow  int `group:"Timelines" default:"800" placeholder:"N" help:"How many entries of a timeline Redis keeps (${default})."`
	TimelineDays    int `group:"Timelines" default:"365" placeholder:"N" help:"How far back home timelines reach (${default})."`

	Cassandra cassandra.Settings `embed:""`
}

const (
	maxSiteName       = 100
	minSecret         = 32
	maxWeight         = 1000
	maxTimelineWindow = 4000
	// maxTimelineDays stays within the longest TTL that Cassandra takes.
	maxTimelineDays = 3650
)

var namespacePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,38}$`)

func (s Settings) check() error {
	if !namespacePattern.MatchString(s.Namespace) {
		return errors.New("--namespace must be a letter and then up to 38 of a-z, 0-9 and the underscore")
	}
	if s.ReadYourWrites < 0 {
		return errors.New("--read-your-writes must not be negative")
	}
	if min(s.SessionRecheck, s.RequestTimeout, s.ResponseTimeout) <= 0 {
		return errors.New("--session-recheck, --request-timeout and --response-timeout must be above zero")
	}
	if s.Secret != "" && len(s.Secret) < minSecret {
		return fmt.Errorf("--secret must be at least %d characters; try openssl rand -hex 32", minSecret)
	}
	err := cmp.Or(
		s.Limits.Check(),
		inRange("--hot-like-weight", s.HotLikeWeight, 0, maxWeight),
		inRange("--hot-comment-weight", s.HotCommentWeight, 0, maxWeight),
		inRange("--hot-view-weight", s.HotViewWeight, 0, maxWeight),
		inRange("--fanout-threshold", s.FanoutThreshold, 1, math.MaxInt32),
		inRange("--timeline-window", s.TimelineWindow, 1, maxTimelineWindow),
		inRange("--timeline-days", s.TimelineDays, 1, maxTimelineDays),
	)
	if err != nil {
		return err
	}
	if s.AdminPassword != "" {
		if err := account.CheckPassword("--admin-password", s.AdminPassword); err != nil {
			return err
		}
	}
	_, err = text.Required("--site-name", s.SiteName, maxSiteName)
	return err
}

func inRange(flag string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d", flag, least, most)
	}
	return nil
}
