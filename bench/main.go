// Command bench measures Madang against its targets. scripts/bench runs it, from the repository's root,
// and docs/performance.md gives the method of each figure.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"madang/bench/overload"
)

// cleanUpTimeout allows for dropping the largest tables.
const cleanUpTimeout = 5 * time.Minute

type options struct {
	Size          string   `arg:"" default:"quick" enum:"tiny,quick,full" help:"tiny, quick or full (${default})."`
	JSON          string   `name:"json" placeholder:"FILE" help:"Also write the figures here."`
	Only          []string `placeholder:"NAME" help:"Take only these figures, and those that come with them."`
	Follows       string   `type:"existingfile" placeholder:"EDGE_LIST" help:"Take the follower graph from lines of \"follower followed\", plain or .gz."`
	Texts         []string `type:"existingfile" sep:"none" placeholder:"THREADS" help:"Recombine the posts that are searched from this file of threads. Repeat it for each language."`
	Namespace     string   `placeholder:"NAME" help:"Keep the loaded sites under this name, and use those that are already there."`
	Rate          int      `placeholder:"N" help:"Requests a second in the mixed loads, in place of the size's own."`
	MetricsListen string   `placeholder:"IP:PORT" help:"Serve the community's /metrics and /debug/pprof here. The separate gateway, the large board and the embedded community take the next three ports."`

	Binary    string `hidden:"" required:"" env:"MADANG_BIN"`
	MySQL     string `hidden:"" required:"" env:"MADANG_TEST_MYSQL" name:"mysql"`
	Redis     string `hidden:"" required:"" env:"MADANG_TEST_REDIS"`
	NATS      string `hidden:"" required:"" env:"MADANG_TEST_NATS" name:"nats"`
	Cassandra string `hidden:"" required:"" env:"MADANG_TEST_CASSANDRA"`
}

func main() {
	overload.BeReaderIfAsked()
	log.SetFlags(log.Ltime)
	var commands struct {
		Measure  options  `cmd:"" default:"withargs" help:"Take the figures."`
		Baseline baseline `cmd:"" hidden:""`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	parsed := kong.Parse(&commands, kong.Name("bench"), kong.BindTo(ctx, (*context.Context)(nil)))
	err := parsed.Run()
	stop()
	parsed.FatalIfErrorf(err)
}

var namespacePattern = regexp.MustCompile(`^([a-z][a-z0-9_]{0,19})?$`)

// Run takes the figures. A missed target is no error.
func (o *options) Run(ctx context.Context) (err error) {
	if !namespacePattern.MatchString(o.Namespace) {
		return errors.New("--namespace must be a letter and then up to 19 of a-z, 0-9 and the underscore")
	}
	chosen, err := choose(o.Only)
	if err != nil {
		return err
	}
	keep := o.Namespace != ""
	if !keep {
		o.Namespace = "bench_" + strings.ToLower(rand.Text()[:10])
	}
	b, err := newBench(ctx, *o)
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
		defer cancel()
		err = errors.Join(err, b.close(ctx, keep))
	}()
	table := newReport(o.JSON)
	for _, m := range chosen {
		readings, failure := m.take(b, ctx)
		if err := errors.Join(ctx.Err(), table.add(m.figures, readings, failure)); err != nil {
			return err
		}
	}
	if len(table.failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(table.failed, ", "))
	}
	return nil
}
