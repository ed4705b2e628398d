package fleet

import (
	"net/http"
	"strconv"
	"strings"
)

// Metric sums the series of one metric whose labels hold all the given texts. It reports false if the
// process does not answer, or has no such series.
func (p *Process) Metric(name string, labels ...string) (sum float64, found bool) {
	status, text := p.Get("9090", "/metrics")
	if status != http.StatusOK {
		return 0, false
	}
	return Sum(text, name, labels...)
}

// Sum is Metric for the text of a scrape.
func Sum(scrape, name string, labels ...string) (sum float64, found bool) {
series:
	for line := range strings.Lines(scrape) {
		if !strings.HasPrefix(line, name+" ") && !strings.HasPrefix(line, name+"{") {
			continue
		}
		for _, label := range labels {
			if !strings.Contains(line, label) {
				continue series
			}
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
		sum, found = sum+value, err == nil
	}
	return sum, found
}
