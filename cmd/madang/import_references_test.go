package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/teststores"
)

func TestImportAndVerifyReportReferencesThatLeadNowhere(t *testing.T) {
	t.Parallel()
	const nobody = "2XpUVVtYk00"
	archive := fixtureArchive(t)
	for _, reference := range []string{`"type":"comment".*?"author":"`, `"type":"follow".*?"followed":"`, `"type":"views".*?"article":"`} {
		start := regexp.MustCompile(reference).FindStringIndex(archive)[1]
		archive = archive[:start] + nobody + archive[start+len(nobody):]
	}
	flags := storeFlags(teststores.New(t))
	imported := mustRun(t, archive, flags, "import", "-")
	verified, err := runWith(t, "", flags, "verify")
	require.Error(t, err)
	rebuilt := mustRun(t, "", flags, "rebuild")
	for _, output := range []string{imported, verified, rebuilt} {
		assert.Regexp(t, `row of comments \w+: found no user `+nobody+`, expected one for its author_id`, output)
		assert.Regexp(t, `row of followings \w+: found no user `+nobody, output)
		assert.Contains(t, output, "row of view_counts "+nobody+": found no article "+nobody)
		assert.Contains(t, output, "3 references that lead nowhere")
	}
	assert.Equal(t, 3, strings.Count(mustRun(t, "", flags, "export", "-"), nobody), "nothing drops them")
}
