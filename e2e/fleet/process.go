package fleet

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/e2e/sitetest"
)

// Ports come from below the range that the kernel hands out, so that no outgoing connection takes one
// while its process is down.
const firstPort, portCount = 20_000, 10_000

// Process is one copy of a service. It keeps its ports when it is started again.
type Process struct {
	Service string

	fleet *Fleet
	log   string
	// ports maps the container's ports to addresses on loopback.
	ports  map[string]string
	cmd    *exec.Cmd
	exited chan struct{}
	// logStart is where the log of the last start begins.
	logStart int
}

func newProcess(f *Fleet, service string, number int) *Process {
	p := &Process{Service: service, fleet: f, ports: map[string]string{}, log: filepath.Join(f.t.TempDir(), "log")}
	f.t.Cleanup(func() {
		if p.Running() {
			p.Kill()
		}
		if log := p.Log(); f.t.Failed() {
			f.t.Logf("%s %d:\n%s", service, number, log[max(0, len(log)-3000):])
		}
	})
	return p
}

var nextPort = rand.IntN(portCount)

// FreeAddress finds a port on loopback that it has not given out before.
func FreeAddress(t testing.TB) string {
	for range portCount {
		nextPort = (nextPort + 1) % portCount
		address := fmt.Sprint("127.0.0.1:", firstPort+nextPort)
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil {
			require.NoError(t, listener.Close())
			return address
		}
	}
	require.FailNow(t, "no port is free")
	return ""
}

func (p *Process) address(containerPort string) string {
	if p.ports[containerPort] == "" {
		p.ports[containerPort] = FreeAddress(p.fleet.t)
	}
	return p.ports[containerPort]
}

// PublicURL is where a gateway's published port leads.
func (p *Process) PublicURL() string {
	published := p.fleet.compose[p.Service].Ports[0]
	return "http://" + p.address(published[len(published)-len("8080"):])
}

func (p *Process) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.fleet.t.Context(), p.fleet.Binary, args...)
	cmd.Dir, cmd.Env = p.fleet.t.TempDir(), append(p.fleet.variablesOf(p), p.fleet.Variables...)
	return cmd
}

// Launch starts the process, and does not wait for it.
func (p *Process) Launch() { p.LaunchWith(p.fleet.compose[p.Service].Command...) }

// LaunchWith is Launch with other arguments than the container's.
func (p *Process) LaunchWith(args ...string) {
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(p.fleet.t, err)
	defer log.Close()
	cmd, exited := p.command(args...), make(chan struct{})
	cmd.Stdout, cmd.Stderr, p.logStart = log, log, len(p.Log())
	require.NoError(p.fleet.t, cmd.Start())
	p.cmd, p.exited = cmd, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // Stop reads the outcome.
	}()
}

// Running reports whether the process was started and has not ended.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.exited != nil
	}
}

// AwaitHealth waits until the container's health check would pass.
func (p *Process) AwaitHealth() {
	check := p.fleet.compose[p.Service].Healthcheck.Test
	target, err := url.Parse(check[len(check)-1])
	require.NoError(p.fleet.t, err)
	for giveUp := time.Now().Add(2 * sitetest.Patience); ; time.Sleep(50 * time.Millisecond) {
		status, answer := p.Get(target.Port(), target.Path)
		if status == http.StatusOK {
			return
		}
		require.True(p.fleet.t, p.Running() && time.Now().Before(giveUp), "%s is not healthy: %s", p.Service, answer)
	}
}

// Get asks one of the container's ports. The status is zero if that does not answer.
func (p *Process) Get(containerPort, path string) (status int, body string) {
	ctx, cancel := context.WithTimeout(p.fleet.t.Context(), 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.address(containerPort)+path, nil)
	require.NoError(p.fleet.t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body) // What is missing fails the caller's check.
	return response.StatusCode, string(answer)
}

// Signal sends the process a signal.
func (p *Process) Signal(signal os.Signal) { require.NoError(p.fleet.t, p.cmd.Process.Signal(signal)) }

// Kill ends the process without warning.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It may have just ended.
	<-p.exited
}

// Stop sends SIGTERM, and checks that the process ends well.
func (p *Process) Stop() {
	p.Signal(syscall.SIGTERM)
	p.AwaitExit()
}

// AwaitExit checks that the process ends well.
func (p *Process) AwaitExit() {
	select {
	case <-p.exited:
		require.True(p.fleet.t, p.cmd.ProcessState.Success(), "%s ended with %s", p.Service, p.cmd.ProcessState)
	case <-time.After(sitetest.Patience):
		require.FailNow(p.fleet.t, p.Service+" does not stop")
	}
}

// Log is all that the process has printed.
func (p *Process) Log() string {
	log, _ := os.ReadFile(p.log) // There is none before the first start.
	return string(log)
}

// doubts counts the breakers that are open, going by the log since the last start.
func (p *Process) doubts() int {
	log := p.Log()[p.logStart:]
	return strings.Count(log, "a copy of a subgraph does not answer") - strings.Count(log, "a copy of a subgraph answers again")
}
