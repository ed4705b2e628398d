package fleet

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// Service is an entry of docker-compose.yml.
type Service struct {
	Build, Image string
	Command      []string
	Environment  map[string]string
	Ports        []string
	Profiles     []string
	Healthcheck  struct{ Test []string }
}

// Root is the repository's folder. Go is asked, because a build with -trimpath knows no path of its own.
func Root(t testing.TB) string {
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	require.NoError(t, err)
	return filepath.Dir(strings.TrimSpace(string(module)))
}

// Compose reads the services of docker-compose.yml, with the operator's secrets filled in.
func Compose(t testing.TB) map[string]Service { return composeIn(t, Root(t)) }

func composeIn(t testing.TB, checkout string) map[string]Service {
	text, err := os.ReadFile(filepath.Join(checkout, "docker-compose.yml"))
	require.NoError(t, err)
	var file struct{ Services map[string]Service }
	require.NoError(t, yaml.Unmarshal(text, &file))
	secrets := map[string]string{"MADANG_SECRET": strings.Repeat("s", 32), "MADANG_ADMIN_PASSWORD": Password, "MADANG_MYSQL_PASSWORD": "unused"}
	for _, service := range file.Services {
		for name, value := range service.Environment {
			service.Environment[name] = os.Expand(value, func(reference string) string {
				variable, fallback, _ := strings.Cut(reference, ":")
				require.True(t, secrets[variable] != "" || strings.HasPrefix(fallback, "-"), "%s has no value", variable)
				return cmp.Or(secrets[variable], fallback[1:])
			})
		}
	}
	return file.Services
}

var hostAndPort = regexp.MustCompile(`([a-z]+|0\.0\.0\.0):(\d+)`)

// variablesOf is a service's variables, with loopback in place of the containers' network.
func (f *Fleet) variablesOf(p *Process) (variables []string) {
	stores := map[string]string{"mysql:3306": f.Stores.MySQL, "redis:6379": f.Stores.Redis, "nats:4222": f.Stores.NATS, "cassandra:9042": f.Stores.Cassandra}
	for name, value := range f.compose[p.Service].Environment {
		address := hostAndPort.FindStringSubmatch(value)
		switch {
		case name == "MADANG_PEERS":
			value = f.peers(value)
		case name == "MADANG_S3":
			require.Contains(f.t, f.compose, address[1], "%s of %s", name, p.Service)
			if value = os.Getenv("MADANG_TEST_S3"); value == "" {
				name, value = "MADANG_IMAGES_FOLDER", filepath.Join(f.Stores.Folder, "images")
			}
		case name == "MADANG_OPENSEARCH":
			require.Contains(f.t, f.compose, address[1], "%s of %s", name, p.Service)
			if value = f.Stores.OpenSearch; value == "" {
				name, value = "MADANG_SEARCH_FOLDER", filepath.Join(f.Stores.Folder, "search")
			}
		case address == nil:
		case address[1] == "0.0.0.0":
			value = p.address(address[2])
		default:
			require.Contains(f.t, stores, address[0], "%s of %s", name, p.Service)
			require.Contains(f.t, f.compose, address[1], "%s of %s", name, p.Service)
			value = stores[address[0]]
		}
		if value != "" {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// peers resolves the template as the containers' DNS would: a name stands for all copies of its service.
func (f *Fleet) peers(template string) string {
	var entries []string
	for service := range f.compose {
		if service == gateway || f.processes[service] == nil {
			continue
		}
		url := strings.ReplaceAll(template, "{name}", service)
		address := hostAndPort.FindStringSubmatch(url)
		require.NotNil(f.t, address, template)
		for _, p := range f.processes[address[1]] {
			entries = append(entries, service+"="+strings.Replace(url, address[0], p.address(address[2]), 1))
		}
	}
	return strings.Join(entries, ",")
}
