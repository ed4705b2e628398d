package dataset

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const (
	generatedFollows = 20
	maxEdges         = 50_000_000
)

// Graph is who follows whom, among users numbered from zero.
type Graph struct {
	Users int
	edges []edge
}

type edge struct{ follower, followed int }

// Follows is how many edges there are.
func (g Graph) Follows() int { return len(g.edges) }

// GenerateGraph has each user follow about twenty others, of whom a few are far more popular than the rest.
func GenerateGraph(users int) Graph {
	random := newRandom()
	popularity := random.Perm(users)
	var edges []edge
	for follower := range users {
		for range generatedFollows {
			draw := random.Float64()
			edges = append(edges, edge{follower, popularity[int(draw*draw*float64(users))]})
		}
	}
	return newGraph(users, edges)
}

// ReadGraph reads lines of "follower followed", with any words as names, from a plain or a .gz file.
// It skips blank lines and those that start with #.
func ReadGraph(name string) (Graph, error) {
	file, err := os.Open(name)
	if err != nil {
		return Graph{}, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return Graph{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	graph, err := parseGraph(text)
	if err != nil {
		return Graph{}, fmt.Errorf("%s: %w", name, err)
	}
	return graph, nil
}

func parseGraph(text io.Reader) (Graph, error) {
	numbers := map[string]int{}
	number := func(user string) int {
		if _, known := numbers[user]; !known {
			numbers[user] = len(numbers)
		}
		return numbers[user]
	}
	var edges []edge
	lines := bufio.NewScanner(text)
	for line := 1; lines.Scan(); line++ {
		switch users := strings.Fields(lines.Text()); {
		case len(users) == 0 || strings.HasPrefix(users[0], "#"):
		case len(users) != 2:
			return Graph{}, fmt.Errorf(`line %d is not "follower followed"`, line)
		case len(edges) == maxEdges:
			return Graph{}, fmt.Errorf("there are more than %d follows", maxEdges)
		default:
			edges = append(edges, edge{number(users[0]), number(users[1])})
		}
	}
	return newGraph(len(numbers), edges), lines.Err()
}

// newGraph drops what an import would refuse: repeats, and follows of oneself.
func newGraph(users int, edges []edge) Graph {
	edges = slices.DeleteFunc(edges, func(e edge) bool { return e.follower == e.followed })
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(a.follower-b.follower, a.followed-b.followed) })
	return Graph{Users: users, edges: slices.Compact(edges)}
}
