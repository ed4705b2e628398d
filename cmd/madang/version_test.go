package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/release"
)

func TestVersionNamesTheBuild(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `^madang \Q`+release.Version()+`\E \(go1\.\S+, \w+/\w+\)\n$`, mustRun(t, "", nil, "version"))
}
