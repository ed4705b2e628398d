// Command madang runs a community site.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	_ "time/tzdata" // --time-zone must work on a machine that has no zone files.

	"github.com/alecthomas/kong"

	"madang/cmd/madang/site"
)

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Run the site, or some of its services."`
	Migrate migrateCommand `cmd:"" help:"Bring the databases up to this version. Stop the older version's processes first."`
	Verify  verifyCommand  `cmd:"" help:"List the counts, caches, hot lists and timelines that differ from their sources."`
	Rebuild rebuildCommand `cmd:"" help:"Repair what verify would list. The site may be running."`
	Parked  parkedCommand  `cmd:"" help:"List, replay or discard the events that could not be handled."`
	Passwd  passwdCommand  `cmd:"" help:"Reset a user's password, and end their sessions."`
	Role    roleCommand    `cmd:"" help:"Give a user a role."`
	Export  exportCommand  `cmd:"" help:"Write the whole site to an archive. The site may be running."`
	Import  importCommand  `cmd:"" help:"Fill an empty site from an archive, or from another forum."`
	Version versionCommand `cmd:"" help:"Print this build's version."`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "madang:", strings.ReplaceAll(err.Error(), "\n", "; "))
		if steps, ok := errors.AsType[site.StepsNeeded](err); ok {
			for _, command := range steps.Commands {
				fmt.Fprintln(os.Stderr, command)
			}
		}
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal does not wait.

	parser := kong.Must(&commands{},
		kong.Name("madang"),
		kong.Description("A community server: boards, comments and likes behind one GraphQL API."),
		kong.DefaultEnvars("MADANG"),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		return fmt.Errorf("%w (see madang --help)", err)
	}
	return command.Run()
}
