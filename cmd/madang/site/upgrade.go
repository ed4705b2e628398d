package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"madang/deploy/vitess"
	"madang/ent/basedb"
	"madang/internal/host"
	"madang/internal/panics"
	"madang/internal/release"
	"madang/internal/rpc/peers"
	"madang/internal/store/instance"
	"madang/internal/store/sqldb"
)

const (
	// searchTimeout is long enough to watch the ping of a killed process go stale.
	searchTimeout = 20 * time.Second
	// askTimeout is short, because a process that is starting accepts connections and does not answer yet.
	askTimeout = 2 * time.Second
)

// StepsNeeded is a refusal that the operator can end by running commands.
type StepsNeeded struct {
	Problem  string
	Commands []string
}

func (s StepsNeeded) Error() string { return s.Problem }

// checkUpgrade comes before the first change to any store. It concerns MySQL only: SQLite is in the data
// folder, which an older process would be holding.
//
// Vitess is checked first, as its steps can be taken while the older release still serves.
func (s Settings) checkUpgrade(ctx context.Context, sh share) error {
	mine := s.onMySQL(sh.local)
	if len(mine) == 0 {
		return nil
	}
	if err := s.checkKeyspaces(ctx, mine); err != nil {
		return err
	}
	// An ordinary restart must not wait for other services' stores, which may be down.
	if isUpgraded, err := s.haveRunThisRelease(ctx, mine); isUpgraded || err != nil {
		return err
	}
	older, err := s.findOlder(ctx, sh)
	if len(older) > 0 {
		return fmt.Errorf("an older Madang is still running %s; nothing was changed. Stop all of the site's processes, "+
			"gateways too, then run madang migrate and start them again", strings.Join(older, ", "))
	}
	return err
}

func (s Settings) onMySQL(subgraphs []host.Subgraph) []string {
	return names(slices.DeleteFunc(slices.Clone(subgraphs), func(g host.Subgraph) bool { return g.Database == nil || s.mysqlOf(g.Name) == "" }))
}

func (s Settings) checkKeyspaces(ctx context.Context, subgraphs []string) error {
	var problems, commands []string
	for _, subgraph := range subgraphs {
		server, keyspace, err := s.locateMySQL(subgraph)
		if err != nil {
			return err
		}
		vschema, err := vitess.VSchema(subgraph)
		if err != nil {
			return err
		}
		gap, err := sqldb.CheckKeyspace(ctx, server, keyspace, vschema)
		if err != nil {
			return mysqlFailed(keyspace, err)
		}
		if gap != nil {
			problems, commands = append(problems, gap.Problem), append(commands, gap.Commands...)
		}
	}
	if len(problems) == 0 {
		return nil
	}
	problem := "Vitess is not ready for this version: " + strings.Join(problems, "; ") + ". Nothing was changed"
	if len(commands) > 0 {
		problem += ". Run the following, with your --server, and try again:"
	}
	return StepsNeeded{Problem: problem, Commands: commands}
}

func (s Settings) haveRunThisRelease(ctx context.Context, subgraphs []string) (bool, error) {
	for _, subgraph := range subgraphs {
		if hasRun, err := s.askInstances(ctx, subgraph, instance.HasRunThisRelease); !hasRun || err != nil {
			return false, err
		}
	}
	return true, nil
}

// findOlder names the subgraphs that an older release is running, in any process of the site. A subgraph
// shows by its pings, or where its database is out of reach or it has none, by its answer at --peers. A gateway
// leaves no trace in either, and it can show only what the subgraphs give it.
func (s Settings) findOlder(ctx context.Context, sh share) (older []string, err error) {
	directory, err := s.peerDirectory(sh)
	if err != nil {
		return nil, err
	}
	certificates, err := s.peerTLS()
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{TLSClientConfig: certificates, DisableKeepAlives: true}

	var mu sync.Mutex
	var searches errgroup.Group
	search := func(subgraph string) error {
		isOlder, err := s.pingsAsOlder(ctx, sh, subgraph)
		if err != nil {
			isOlder = answersAsOlder(ctx, transport, directory, subgraph)
		}
		if isOlder {
			mu.Lock()
			defer mu.Unlock()
			older = append(older, subgraph)
		}
		if slices.Contains(s.onMySQL(sh.local), subgraph) {
			return err
		}
		return nil // This process may have no right to another's database.
	}
	for _, subgraph := range names(sh.all) {
		searches.Go(func() error { return panics.Catch(func() error { return search(subgraph) }) })
	}
	err = searches.Wait()
	slices.Sort(older)
	return older, errors.Join(err, ctx.Err())
}

var errNoPings = errors.New("the subgraph has no MySQL database")

func (s Settings) pingsAsOlder(ctx context.Context, sh share, subgraph string) (bool, error) {
	if !slices.Contains(s.onMySQL(sh.all), subgraph) {
		return false, errNoPings
	}
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	return s.askInstances(ctx, subgraph, instance.IsOlderAlive)
}

// askInstances reads a database without creating or migrating it. One that is not there answers no.
func (s Settings) askInstances(ctx context.Context, subgraph string, ask func(context.Context, *basedb.Client) (bool, error)) (bool, error) {
	server, name, err := s.locateMySQL(subgraph)
	if err != nil {
		return false, err
	}
	db, err := sqldb.ConnectMySQL(server, name)
	if err != nil {
		return false, mysqlFailed(name, err)
	}
	defer db.Close()
	answer, err := ask(ctx, basedb.Connect(db.Driver()))
	if err != nil && !sqldb.IsMissing(err) {
		return false, mysqlFailed(name, err)
	}
	return answer, nil
}

func answersAsOlder(ctx context.Context, transport http.RoundTripper, directory peers.Directory, subgraph string) bool {
	for _, base := range directory[subgraph] {
		ctx, cancel := context.WithTimeout(ctx, askTimeout)
		answer, err := peers.Greet(ctx, transport, base.JoinPath(subgraph, peers.AlivePath).String())
		cancel()
		if err == nil && release.Of(answer) < release.Number {
			return true
		}
	}
	return false
}

// answerAlive is a subgraph's answer to probes.
func answerAlive(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, release.Mark("ok")) }
