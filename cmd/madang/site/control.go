package site

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-sql-driver/mysql"

	"madang/contract/call"
	"madang/internal/admin/verify"
	"madang/internal/embedded"
	"madang/internal/events/stream"
	"madang/internal/rpc"
)

// Controls is what an operator's commands can do to a site, whether it is running or not.
type Controls interface {
	Verify(ctx context.Context, repair bool, note func(verify.Note)) error
	Repairs(context.Context) ([]verify.Unfinished, error)
	ResetPassword(context.Context, call.PasswordReset) error
	AssignRole(context.Context, call.RoleAssignment) error
	ReviewParked(ctx context.Context, review Review, done func(stream.ParkedEvent)) error
	Close() error
}

// Reach finds a site that exists: through the process that holds its data folder, or else by opening
// its stores.
func Reach(ctx context.Context, settings Settings, env Environment) (Controls, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	if everything := Subgraphs(settings, env); (share{all: everything, local: everything}).needsFolder(settings) {
		if holder, err := embedded.FindHolder(settings.Data); err != nil {
			return nil, err
		} else if holder != nil {
			return controlClient{*holder}, nil
		}
	}
	if err := settings.requireSite(ctx); err != nil {
		return nil, err
	}
	s, err := OpenIdle(ctx, settings, env)
	if err != nil {
		return nil, err
	}
	return stoppedSite{s}, nil
}

// Review is a verdict on the parked events with the given numbers, or on all.
type Review struct {
	Verdict stream.Verdict `json:"verdict"`
	Numbers []uint64       `json:"numbers,omitempty"`
}

// ReviewParked lists, replays or discards parked events.
func (s *Site) ReviewParked(ctx context.Context, review Review, done func(stream.ParkedEvent)) error {
	return s.Bus.ReviewParked(ctx, review.Verdict, review.Numbers, done)
}

// ResetPassword replaces a user's password, and ends their sessions.
func (s *Site) ResetPassword(ctx context.Context, reset call.PasswordReset) error {
	_, err := call.ResetPassword.Do(ctx, rpc.NewClient(s.transport, s.key), reset)
	return err
}

// AssignRole gives a user a role.
func (s *Site) AssignRole(ctx context.Context, assignment call.RoleAssignment) error {
	_, err := call.AssignRole.Do(ctx, rpc.NewClient(s.transport, s.key), assignment)
	return err
}

// requireSite looks for a start or an import before the stores are opened, which would make a new site. It leaves
// any other trouble for the opening to report.
func (s Settings) requireSite(ctx context.Context) error {
	const subgraph = "account"
	if s.mysqlOf(subgraph) == "" {
		if _, err := os.Stat(s.fileOf(subgraph)); errors.Is(err, fs.ErrNotExist) && !exists(s.fileOf("article")) {
			return fmt.Errorf("there is no site in %s", s.Data)
		}
		return nil
	}
	config, err := mysql.ParseDSN(s.mysqlOf(subgraph))
	if err != nil || s.secure(config.TLS) != nil {
		return nil
	}
	config.DBName = cmp.Or(config.DBName, s.Namespace) + "_" + subgraph
	config.Timeout, config.Logger = cmp.Or(config.Timeout, s.MySQLTimeout), &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil
	}
	pool := sql.OpenDB(connector)
	defer pool.Close()
	const unknownDatabase, unknownTable = 1049, 1146
	err = pool.QueryRowContext(ctx, "SELECT id FROM instances LIMIT 1").Scan(new(int64))
	if errors.Is(err, sql.ErrNoRows) || errors.Is(err, &mysql.MySQLError{Number: unknownDatabase}) || errors.Is(err, &mysql.MySQLError{Number: unknownTable}) {
		return fmt.Errorf("there is no site in the MySQL database %s", config.DBName)
	}
	return nil
}
