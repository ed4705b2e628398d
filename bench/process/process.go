// Package process runs the servers that are measured, on loopback, and reads what they use from /proc.
package process

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 20 * time.Second
	pollInterval = 5 * time.Millisecond
)

// Command prepares a program that is asked to stop when the context ends, and prints to standard
// error. It gets no MADANG_ variable but those given, so that the caller's settings change no figure.
func Command(ctx context.Context, variables []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "MADANG_") }), variables...)
	cmd.Stderr, cmd.WaitDelay = os.Stderr, stopTimeout
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

// FreeAddress finds an unused port.
func FreeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Process is a running server.
type Process struct {
	child  *os.Process
	stop   context.CancelFunc
	exited chan struct{}
}

// Start runs a server, and waits until it answers HTTP at the address.
func Start(ctx context.Context, address string, variables []string, program string, args ...string) (*Process, error) {
	running, stop := context.WithCancel(ctx)
	cmd := Command(running, variables, program, args...)
	if err := cmd.Start(); err != nil {
		stop()
		return nil, err
	}
	p := &Process{child: cmd.Process, stop: stop, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // An early end fails the requests.
		stop()
	}()
	if err := awaitAnswer(running, address); err != nil {
		p.Stop()
		return nil, fmt.Errorf("%s did not start (%s): %w", program, cmd.ProcessState, err)
	}
	return p, nil
}

func awaitAnswer(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/healthz", nil)
	if err != nil {
		return err
	}
	request.Close = true
	for ; ; time.Sleep(pollInterval) {
		response, err := http.DefaultClient.Do(request)
		if err == nil {
			return response.Body.Close()
		}
		if ctx.Err() != nil {
			return err
		}
	}
}

// Stop returns once the process has ended.
func (p *Process) Stop() {
	p.stop()
	<-p.exited
}

// Kill ends the process without warning, and returns once it has ended.
func (p *Process) Kill() {
	_ = p.child.Kill() // It may have ended already.
	<-p.exited
}
