package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"madang/internal/admin/identity"
)

const (
	retryPause = 2 * time.Second
	// standBack is how long a process leaves a repair to another that has overtaken it.
	standBack = 10 * time.Second
	// idlePause is how soon a process finds the repair that another was killed in.
	idlePause   = time.Minute
	logInterval = 30 * time.Second
)

var errDoubtedAgain = errors.New("there is a newer doubt")

// Repairer is the background job that fills new derived data, and repairs all of it once it is in doubt. It
// does one page at a time and saves its place after each, so a kill repeats one page at most.
//
// Unlike other jobs it is not driven by messages: it makes up for those that the broker has lost, and must
// also work for a subgraph that has no outbox. Copies of a subgraph need no lock. When two do the same page
// only one can save the place, and the other stands back.
type Repairer struct {
	subgraphs []*Subgraph
	// tasks is in the order of their stages.
	tasks  []task
	wakeUp chan struct{}
	// These belong to Run.
	failing  map[*Subgraph]bool
	loggedAt time.Time
}

// NewRepairer takes the subgraphs of one process.
func NewRepairer(subgraphs ...*Subgraph) *Repairer {
	r := &Repairer{subgraphs: subgraphs, wakeUp: make(chan struct{}, 1), failing: map[*Subgraph]bool{}}
	for _, subgraph := range subgraphs {
		for _, check := range subgraph.Checks {
			r.tasks = append(r.tasks, task{subgraph, check})
		}
	}
	slices.SortStableFunc(r.tasks, func(a, b task) int { return cmp.Compare(a.about().stage, b.about().stage) })
	return r
}

// Doubt has all of a subgraph's checks run again. doubt is a short text that names the occasion, so that
// processes which report the same one cause one repair.
func (r *Repairer) Doubt(ctx context.Context, subgraph *Subgraph, doubt string) error {
	defer r.Wake()
	return identity.Set(ctx, subgraph.Stamps, subgraph.doubtStamp(), doubt) // It can lose only to another new doubt.
}

// Wake has Run look for work now, as after a doubt that another process has noted.
func (r *Repairer) Wake() {
	select {
	case r.wakeUp <- struct{}{}:
	default:
	}
}

// Run works until the context ends.
func (r *Repairer) Run(ctx context.Context) {
	for r.loggedAt = time.Now(); ctx.Err() == nil; {
		select {
		case <-time.After(r.runOnce(ctx)):
		case <-r.wakeUp:
		case <-ctx.Done():
		}
	}
}

// runOnce does all that is due, and says when to look again. A subgraph that fails does not hold up the others.
func (r *Repairer) runOnce(ctx context.Context) (pause time.Duration) {
	due, failures := r.findDue(ctx)
	for _, t := range due {
		if failures[t.Subgraph] != nil {
			continue
		}
		if failures[t.Subgraph] = r.finish(ctx, t); errors.Is(failures[t.Subgraph], errDoubtedAgain) {
			return 0
		}
	}
	pause = idlePause
	for _, subgraph := range r.subgraphs {
		err := failures[subgraph]
		failed := err != nil && !errors.Is(err, errOvertaken)
		switch {
		case ctx.Err() != nil:
		case failed:
			pause = retryPause
			if !r.failing[subgraph] {
				subgraph.Log.WarnContext(ctx, "the repair of derived data failed, and will be retried", "error", err)
			}
		case err != nil:
			pause = min(pause, standBack)
		}
		r.failing[subgraph] = failed
	}
	return pause
}

// dueTask is a task, as it stood when it was found to be due.
type dueTask struct {
	task
	standing standing
	// isLast means that nothing else of its subgraph is due after it.
	isLast bool
}

// findDue puts backfills first, since readers miss their data, and in the order that they were declared.
func (r *Repairer) findDue(ctx context.Context) (due []dueTask, failures map[*Subgraph]error) {
	failures = map[*Subgraph]error{}
	for _, subgraph := range r.subgraphs {
		doubt, err := subgraph.Stamps.Stamp(ctx, subgraph.doubtStamp())
		for i := 0; i < len(subgraph.Checks) && err == nil; i++ {
			t := dueTask{task: task{subgraph, subgraph.Checks[i]}}
			if t.standing, err = t.read(ctx, doubt); err == nil && t.standing.isDue() {
				due = append(due, t)
			}
		}
		failures[subgraph] = err
	}
	slices.SortStableFunc(due, func(a, b dueTask) int { return cmp.Compare(a.rank(), b.rank()) })
	seen := map[*Subgraph]bool{}
	for i, t := range slices.Backward(due) {
		due[i].isLast, seen[t.Subgraph] = !seen[t.Subgraph], true
	}
	return due, failures
}

func (t dueTask) rank() Stage {
	if t.standing.unfilled {
		return Owned - 1
	}
	return t.about().stage
}

// finish takes a task to the end of its walk.
func (r *Repairer) finish(ctx context.Context, t dueTask) error {
	for {
		now, err := t.readAfresh(ctx)
		switch {
		case err != nil || !now.isDue():
			return err
		case now.latestDoubt != t.standing.latestDoubt:
			return errDoubtedAgain // Earlier stages are due again.
		}
		reached, err := t.advance(ctx, now)
		if err != nil {
			return err
		}
		r.logProgress(ctx, t.task, now.unfilled, reached)
		if reached.After != "" {
			continue
		}
		if reached.Doubt != now.latestDoubt {
			return errDoubtedAgain // A backfill has ended, which began before the doubt.
		}
		if t.isLast && reached.Doubt != "" {
			return t.logRepaired(ctx, reached.Doubt)
		}
		return nil
	}
}

func (r *Repairer) logProgress(ctx context.Context, t task, isBackfill bool, at place) {
	log := t.Log.With("check", t.about().what, "compared", at.Compared, "differences", at.Repaired)
	switch {
	case isBackfill && at.After == "" && at.Compared > 0:
		log.InfoContext(ctx, "a backfill has finished")
	case at.After == "" || time.Since(r.loggedAt) < logInterval:
	case isBackfill:
		r.loggedAt = time.Now()
		log.InfoContext(ctx, "a backfill is under way")
	default:
		r.loggedAt = time.Now()
		log.InfoContext(ctx, "a repair of derived data is under way")
	}
}

func (s *Subgraph) logRepaired(ctx context.Context, doubt string) error {
	differences := 0
	for _, check := range s.Checks {
		at, err := task{s, check}.read(ctx, doubt)
		if err != nil {
			return err
		}
		differences += at.Repaired
	}
	s.Log.InfoContext(ctx, "derived data is repaired", "differences", differences)
	return nil
}

// Unfinished is a check that the Repairer has yet to take to its end.
type Unfinished struct {
	Subgraph string `json:"subgraph"`
	Check    string `json:"check"`
	Backfill bool   `json:"backfill,omitempty"`
	Compared int    `json:"compared,omitempty"`
}

// Unfinished lists what is left, in the order that it will be done, whichever process is doing it.
func (r *Repairer) Unfinished(ctx context.Context) (left []Unfinished, err error) {
	due, failures := r.findDue(ctx)
	for _, subgraph := range r.subgraphs {
		if err := failures[subgraph]; err != nil {
			return nil, err
		}
	}
	for _, t := range due {
		left = append(left, Unfinished{Subgraph: t.Name, Check: t.about().what, Backfill: t.standing.unfilled, Compared: t.standing.resume().Compared})
	}
	return left, nil
}
