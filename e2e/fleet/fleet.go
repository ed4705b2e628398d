// Package fleet runs a site as real processes on loopback, each with the arguments and variables that
// docker-compose.yml gives its container.
package fleet

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/e2e/sitetest"
	"madang/internal/teststores"
)

// Password is every user's password.
const Password = sitetest.Password

const gateway = "gateway"

var binary = os.Getenv("MADANG_BIN")

// Main runs a package's tests. Unless MADANG_BIN names the command, it builds that first.
func Main(m *testing.M) int {
	if binary != "" {
		return m.Run()
	}
	folder, err := os.MkdirTemp("", "madang")
	if err == nil {
		defer os.RemoveAll(folder)
		binary = filepath.Join(folder, "madang")
		err = Build(binary)
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return m.Run()
}

// Binary is the command that Main found or built.
func Binary() string { return binary }

// Build compiles the command to a file.
func Build(file string, flags ...string) error {
	build := exec.Command("go", slices.Concat([]string{"build", "-o", file}, flags, []string{"madang/cmd/madang"})...) //nolint:noctx // The tests' own timeout ends it.
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the command: %w\n%s", err, output)
	}
	return nil
}

// Fleet is one site.
type Fleet struct {
	Stores teststores.Stores
	// Binary and Variables apply to the processes that start from now on.
	Binary    string
	Variables []string

	t         testing.TB
	compose   map[string]Service
	processes map[string][]*Process
}

// New plans a site with one copy of each service, and one more for each time that it is named.
func New(t testing.TB, stores teststores.Stores, more ...string) *Fleet {
	return NewFrom(t, Root(t), stores, more...)
}

// NewFrom is New by the docker-compose.yml of another checkout, such as a release's.
func NewFrom(t testing.TB, checkout string, stores teststores.Stores, more ...string) *Fleet {
	if stores.MySQL == "" || stores.Redis == "" || stores.NATS == "" {
		t.Skip("separate services need the real servers")
	}
	f := &Fleet{
		t: t, Stores: stores, Binary: binary, compose: composeIn(t, checkout), processes: map[string][]*Process{},
		Variables: []string{"MADANG_NAMESPACE=" + stores.Namespace, "MADANG_RATE_LIMITS=false", "MADANG_GUEST_CACHE=false"},
	}
	for name, service := range f.compose {
		if service.Build != "" {
			more = append(more, name)
		}
	}
	for _, service := range more {
		f.processes[service] = append(f.processes[service], newProcess(f, service, len(f.processes[service])))
	}
	return f
}

// Copies returns the processes of a service.
func (f *Fleet) Copies(service string) []*Process { return f.processes[service] }

// Forget leaves a service out from now on. No process runs it, and --peers does not name it.
func (f *Fleet) Forget(service string) { delete(f.processes, service) }

// All returns every process.
func (f *Fleet) All() []*Process { return slices.Concat(slices.Collect(maps.Values(f.processes))...) }

// Start starts the processes that are not running, all at once, and waits until each is healthy.
func (f *Fleet) Start() {
	for _, p := range f.All() {
		if !p.Running() {
			p.Launch()
		}
	}
	for _, p := range f.All() {
		p.AwaitHealth()
	}
	// A process that was slow to start has opened its callers' breakers, and a probe is yet to close them.
	sitetest.Eventually(f.t, func(t *assert.CollectT) {
		for _, p := range f.All() {
			assert.Zero(t, p.doubts(), "copies that %s takes for down", p.Service)
		}
	})
}

// Front is the site as seen through one copy of the gateway.
func (f *Fleet) Front(number int) *sitetest.Front {
	return sitetest.Visit(f.t, f.processes[gateway][number].PublicURL())
}

// Run runs an operator's command as `docker compose run account` would, and returns what it printed.
func (f *Fleet) Run(args ...string) (output string, succeeded bool) {
	cmd := f.processes["account"][0].command(args...)
	printed, err := cmd.CombinedOutput()
	require.NotNil(f.t, cmd.ProcessState, err)
	return string(printed), err == nil
}
