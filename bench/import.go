package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"madang/bench/dataset"
	"madang/bench/process"
	"madang/internal/worker"
)

const indexPatience = 2 * time.Hour

// load imports a site, unless an earlier run has. It sets the epoch, and only then calls export.
func (b *bench) load(ctx context.Context, s site, recipe string, epoch *dataset.Epoch, export func(io.Writer) error) error {
	var found string
	var madeAt int64
	err := b.stores.sql.QueryRowContext(ctx, "SELECT recipe, made_at FROM loaded WHERE site = ?", s.namespace).Scan(&found, &madeAt)
	if err == nil {
		epoch.Time = time.Unix(madeAt, 0)
		return checkKept(s, found, recipe, *epoch)
	} else if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if s.folder != "" {
		// It may be left from a run whose servers are gone.
		if err := os.RemoveAll(s.folder); err != nil {
			return err
		}
	}
	log.Printf("loading %s: %s", s.namespace, recipe)
	epoch.Time = time.Now().Truncate(time.Second)
	if err := b.runImport(ctx, s, export); err != nil {
		return fmt.Errorf("import %s: %w", s.namespace, err)
	}
	if s.folder != "" {
		if err := b.buildIndex(ctx, s); err != nil {
			return fmt.Errorf("index %s: %w", s.namespace, err)
		}
	}
	log.Printf("loaded it in %s", time.Since(epoch.Time).Truncate(time.Second))
	_, err = b.stores.sql.ExecContext(ctx, "INSERT INTO loaded VALUES (?, ?, ?)", s.namespace, recipe, epoch.Unix())
	return err
}

func checkKept(s site, found, wanted string, epoch dataset.Epoch) error {
	switch {
	case found != wanted:
		return fmt.Errorf("%s holds %s; use another --namespace", s.namespace, found)
	case time.Since(epoch.Time) > dataset.MaxAge:
		return fmt.Errorf("%s is older than %s; use another --namespace", s.namespace, dataset.MaxAge)
	}
	return nil
}

func (b *bench) runImport(ctx context.Context, s site, export func(io.Writer) error) error {
	cmd := process.Command(ctx, s.variables, b.options.Binary, "import", "-")
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return errors.Join(export(input), input.Close(), cmd.Wait())
}

// buildIndex serves an embedded site until it has built its search index, which would otherwise go on beside a figure.
func (b *bench) buildIndex(ctx context.Context, s site) error {
	began := time.Now()
	started, err := b.serve(ctx, s)
	if err != nil {
		return err
	}
	defer started.stop()
	for time.Since(began) < indexPatience {
		status, err := process.Command(ctx, s.variables, b.options.Binary, "rebuild", "--status").Output()
		if err != nil {
			return err
		}
		if string(status) == "Unfinished: 0\n" {
			log.Printf("indexed it in %s", time.Since(began).Truncate(time.Second))
			return nil
		}
		worker.Sleep(ctx, max(time.Second, time.Since(began)/pollsPerWait))
	}
	return fmt.Errorf("it is not done after %s", indexPatience)
}
