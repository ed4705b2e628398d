package peers

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"

	"madang/internal/panics"
	"madang/internal/worker"
)

// AlivePath is where a subgraph answers probes.
const AlivePath = "/healthz"

const (
	// A request that is this late prompts a probe, and so does one that fails.
	lateAfter     = time.Second
	probeTimeout  = 2 * time.Second
	probeInterval = 250 * time.Millisecond
	maxGreeting   = 64
)

type health int32

const (
	answering health = iota
	refusingConnections
	silent
)

// replica is one copy of a subgraph, with the health check by which requests are balanced. Only probes
// take a copy out of use or bring it back, so one that is merely slow stays in use, and no client's
// request is spent on finding out.
type replica struct {
	base          *url.URL
	probes        http.RoundTripper
	log           *slog.Logger
	state         atomic.Int32
	probeRequests chan struct{}
	// inFlight is the context of its requests, which are cancelled when the copy is found silent.
	inFlight atomic.Pointer[cancellable]
}

type cancellable struct {
	context.Context
	end context.CancelFunc
}

func newReplica(base *url.URL, probes http.RoundTripper, log *slog.Logger) *replica {
	r := &replica{base: base, probes: probes, log: log, probeRequests: make(chan struct{}, 1)}
	r.renewInFlight()
	return r
}

func (r *replica) renewInFlight() (previous *cancellable) {
	ctx, end := context.WithCancel(context.Background())
	return r.inFlight.Swap(&cancellable{ctx, end})
}

func (r *replica) health() health { return health(r.state.Load()) }

func (r *replica) send(carrier http.RoundTripper, request *http.Request) (response *http.Response, err error) {
	// Requests that wait for a silent copy would hold the gateway's turns until they time out.
	ctx, abandon := context.WithCancelCause(request.Context())
	defer context.AfterFunc(r.inFlight.Load(), func() { abandon(errSilent) })()
	addressed := request.WithContext(ctx)
	addressed.Host, addressed.URL = "", r.base.JoinPath(request.URL.Path)
	addressed.URL.RawQuery = request.URL.RawQuery
	if request.GetBody != nil {
		if addressed.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	defer time.AfterFunc(lateAfter, r.requestProbe).Stop()
	response, err = carrier.RoundTrip(addressed)
	// A 404 may mean that the process at this address does not run the subgraph.
	if err != nil && !errors.Is(err, context.Canceled) || err == nil && response.StatusCode == http.StatusNotFound {
		r.requestProbe()
	}
	return response, err
}

func (r *replica) requestProbe() {
	select {
	case r.probeRequests <- struct{}{}:
	default:
	}
}

// watch probes after each request for a probe, until the copy answers.
func (r *replica) watch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.probeRequests:
		}
		for unwell := true; unwell; unwell = worker.Sleep(ctx, probeInterval) && r.health() != answering {
			if err := r.probe(ctx); ctx.Err() == nil {
				r.judge(err)
			}
		}
	}
}

func (r *replica) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	// A panic counts as a failed probe, so that probing goes on.
	return panics.Catch(func() error { return Probe(ctx, r.probes, r.base.JoinPath(AlivePath).String()) })
}

// Probe fails unless a GET of the address is answered with 200.
func Probe(ctx context.Context, through http.RoundTripper, address string) error {
	_, err := Greet(ctx, through, address)
	return err
}

// Greet is Probe, and returns the start of the answer.
func Greet(ctx context.Context, through http.RoundTripper, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := through.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxGreeting))
	return string(answer), err
}

func (r *replica) judge(probe error) {
	is := silent
	if probe == nil {
		is = answering
	} else if errors.Is(probe, syscall.ECONNREFUSED) {
		is = refusingConnections
	}
	if is == silent {
		defer r.renewInFlight().end()
	}
	switch was := health(r.state.Swap(int32(is))); {
	case was == answering && is != answering:
		r.log.Warn("a copy of a subgraph does not answer", "error", probe)
	case was != answering && is == answering:
		r.log.Info("a copy of a subgraph answers again")
	}
}
