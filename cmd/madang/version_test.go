package main

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/release"
)

func TestVersionNamesTheBuild(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `^madang \Q`+release.Version()+`\E \(go1\.\S+, \w+/\w+\)\n$`, mustRun(t, "", nil, "version"))
}

func TestVersionIsInTheStartUpLinesAndTheMetrics(t *testing.T) {
	t.Parallel()
	site := serve(t, t.TempDir(), "--metrics-listen=127.0.0.1:0")
	assert.Regexp(t, `Version +\Q`+release.Version()+`\E\n`, site.printed)
	metrics := regexp.MustCompile(`http://\S+/metrics`).FindString(site.printed)
	assert.Contains(t, get(t, metrics), `madang_build_info{version="`+release.Version()+`"} 1`)
}
