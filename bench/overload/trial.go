package overload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"madang/bench/load"
	"madang/bench/process"
	"madang/internal/worker"
)

const (
	gibibyte = 1 << 30
	// loadTimeout only ends a load that hangs. It leaves room for a very busy machine.
	loadTimeout    = 3 * time.Minute
	sampleInterval = 10 * time.Millisecond
)

// Result is what was seen during a load.
type Result struct {
	PeakBytes float64
	// SlowestRead is the longest that the unrelated reader waited, in any of its Reads.
	SlowestRead time.Duration
	Reads       int
	// Outcomes counts the load's own answers, by error code.
	Outcomes map[string]int
}

func (r Result) String() string {
	return fmt.Sprintf("peak %.0f MiB; slowest of %d reads %s; %v", r.PeakBytes/(1<<20), r.Reads, r.SlowestRead.Round(time.Millisecond), r.Outcomes)
}

// trial is one load on one process.
type trial struct {
	*Site
	address string
	// background has the goroutines that end when the held connections are closed.
	background sync.WaitGroup

	mu       sync.Mutex
	outcomes map[string]int
	held     []io.Closer
}

// Run applies a load to a copy of the site. It fails if the process ends or reaches the cap, if the
// load gets a wrong answer or an unclear refusal, or if an unrelated reader gets any error.
func (s *Site) Run(ctx context.Context, l Load) (result Result, err error) {
	data := filepath.Join(s.folder, l.Name)
	defer os.RemoveAll(data)
	if err := os.CopyFS(data, os.DirFS(s.seedFolder())); err != nil {
		return result, err
	}
	// The seeded accounts are minutes old, and stand for members of long standing.
	server, address, err := s.serve(ctx, data, "MADANG_RATE_FIRST_DAY_POSTS=1000000/1m", "MADANG_RATE_FIRST_DAY_COMMENTS=1000000/1m")
	if err != nil {
		return result, err
	}
	defer server.Kill()
	t := &trial{Site: s, address: address, outcomes: map[string]int{}}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	stopReader, err := t.startReader(ctx)
	if err != nil {
		return result, err
	}

	var observers sync.WaitGroup
	var died error
	over := make(chan struct{})
	observers.Go(func() {
		if result.PeakBytes, died = watchMemory(server, l.memoryCap(), over); died != nil {
			cancel()
		}
	})
	err = l.apply(t, ctx)
	t.release()
	if err == nil {
		err = t.awaitRecovery(ctx)
	}
	report, unserved := stopReader()
	result.Reads, result.SlowestRead = report.Reads, report.Slowest
	close(over)
	observers.Wait()
	result.Outcomes = maps.Clone(t.outcomes)
	if died != nil {
		return result, died // The other errors follow from it.
	}
	return result, errors.Join(err, unserved)
}

// watchMemory reads the kernel's high-water mark, so it misses no peak between two samples.
func watchMemory(server *process.Process, memoryCap float64, over <-chan struct{}) (peak float64, err error) {
	for last := false; !last; {
		select {
		case <-over:
			last = true
		case <-time.After(sampleInterval):
		}
		sample, err := server.PeakResident()
		if err != nil {
			return peak, fmt.Errorf("the process has ended: %w", err)
		}
		if peak = sample; peak >= memoryCap {
			server.Kill()
			return peak, fmt.Errorf("the process reached %g GiB, and was killed", memoryCap/gibibyte)
		}
	}
	return peak, nil
}

// awaitRecovery finds budgets that the load's requests took and never gave back.
func (t *trial) awaitRecovery(ctx context.Context) error {
	const attempts, pause = 100, 200 * time.Millisecond
	var err error
	for range attempts {
		if err = t.readThread(ctx, latecomerClient, "", t.proseThread, pageSize); err == nil || ctx.Err() != nil {
			break
		}
		worker.Sleep(ctx, pause)
	}
	if err != nil {
		return fmt.Errorf("a long page, after the load: %w", err)
	}
	return nil
}

// hold keeps a connection open until the load is over.
func (t *trial) hold(connection io.Closer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.held = append(t.held, connection)
}

func (t *trial) release() {
	for _, connection := range t.held {
		_ = connection.Close() // The site may have dropped it.
	}
	t.background.Wait()
}

// atOnce does the work for each of so many clients, all at the same time.
func atOnce(ctx context.Context, clients int, work load.Work) error {
	failures := make([]error, clients)
	var group sync.WaitGroup
	for client := range clients {
		group.Go(func() { failures[client] = work(ctx, client) })
	}
	group.Wait()
	return summarise(failures)
}

func summarise(results []error) error {
	var failures []error
	for _, err := range results {
		if err != nil {
			failures = append(failures, err)
		}
	}
	if len(failures) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d failed, such as: %w", len(failures), len(results), failures[0])
}
