package site

import (
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"

	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/rpc/peers"
)

// Gateway is the name of the one service that is not a subgraph.
const Gateway = "gateway"

// firstSubgraphs are those of the first release. Leaving one out is a mistake that no upgrade can explain.
var firstSubgraphs = append([]string{"read"}, unstampedDatabases...)

// share is what one process runs of a site.
type share struct {
	all, local []host.Subgraph
	gateway    bool
}

// shareOf picks services by name. No name means all of them.
func shareOf(all []host.Subgraph, services []string) (share, error) {
	if len(services) == 0 {
		return share{all: all, local: all, gateway: true}, nil
	}
	known := append(names(all), Gateway)
	for _, name := range services {
		if !slices.Contains(known, name) {
			return share{}, fmt.Errorf("there is no service %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	local := slices.DeleteFunc(slices.Clone(all), func(g host.Subgraph) bool { return !slices.Contains(services, g.Name) })
	return share{all: all, local: local, gateway: slices.Contains(services, Gateway)}, nil
}

func (sh share) services() []string {
	if sh.gateway {
		return append(names(sh.local), Gateway)
	}
	return names(sh.local)
}

func names(subgraphs []host.Subgraph) []string {
	return batch.Map(subgraphs, func(g host.Subgraph) string { return g.Name })
}

// embeddedStores lists the flags that would have to name a server for this share to need no embedded store.
func (sh share) embeddedStores(s Settings) (flags []string) {
	if slices.ContainsFunc(sh.local, func(g host.Subgraph) bool { return g.Database != nil && s.mysqlOf(g.Name) == "" }) {
		flags = append(flags, "--mysql")
	}
	if slices.ContainsFunc(sh.services(), func(service string) bool { return s.redisOf(service) == "" }) {
		flags = append(flags, "--redis")
	}
	if len(sh.local) > 0 && s.NATS == "" {
		flags = append(flags, "--nats")
	}
	return flags
}

func (sh share) needsFolder(s Settings) bool {
	return slices.ContainsFunc(sh.embeddedStores(s), func(flag string) bool { return flag != "--redis" })
}

// checkSplit refuses to run part of a site on what other processes could not share.
func (sh share) checkSplit(s Settings) error {
	if sh.gateway && len(sh.local) == len(sh.all) {
		return nil
	}
	if flags := sh.embeddedStores(s); len(flags) > 0 {
		return fmt.Errorf("separate services cannot share an embedded store: set %s", strings.Join(flags, " and "))
	}
	if s.Secret == "" {
		return errors.New("separate services must share a secret: set --secret to the same value for all")
	}
	return nil
}

// remote names the subgraphs that this process does not run.
func (sh share) remote() []string {
	return slices.DeleteFunc(names(sh.all), func(name string) bool { return slices.Contains(names(sh.local), name) })
}

func isFirstSubgraph(name string) bool { return slices.Contains(firstSubgraphs, name) }

// completed gives a site of one process the subgraphs that were added after its serve line was written.
func (sh share) completed(s Settings) share {
	if sh.gateway && len(s.Peers) == 0 && !slices.ContainsFunc(sh.remote(), isFirstSubgraph) {
		sh.local = sh.all
	}
	return sh
}

// elsewhere finds the subgraphs that other processes run, and names those that --peers leaves out. They
// are no reason to refuse, as the flag may have been written before they existed.
func (sh share) elsewhere(s Settings) (directory peers.Directory, unplaced []string, err error) {
	if directory, err = s.peerDirectory(sh); err != nil {
		return nil, nil, err
	}
	for _, name := range names(sh.local) {
		delete(directory, name)
	}
	unplaced = slices.DeleteFunc(sh.remote(), func(name string) bool { return directory[name] != nil })
	if len(s.Peers) == 0 && slices.ContainsFunc(unplaced, isFirstSubgraph) {
		return nil, nil, fmt.Errorf("--peers must say where %s run, as NAME=URL or as one URL such as http://{name}:8081", strings.Join(unplaced, ", "))
	}
	return directory, unplaced, nil
}

func (s Settings) peerDirectory(sh share) (peers.Directory, error) {
	directory, err := peers.ParseDirectory(s.Peers, names(sh.all))
	if err != nil {
		return nil, fmt.Errorf("--peers: %w", err)
	}
	return directory, nil
}

func (s Settings) peerTLS() (*tls.Config, error) {
	certificates := &tls.Config{MinVersion: tls.VersionTLS12}
	return certificates, s.secure(certificates)
}
