package fault

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var root = os.DirFS("../..")

func TestDocsListEveryReasonWithItsCodeAndLimit(t *testing.T) {
	page, err := fs.ReadFile(root, "docs/api.md")
	require.NoError(t, err)
	rows := regexp.MustCompile("(?m)^\\| (?:`([A-Z_]+)` )?\\| `([A-Z_]+)` \\|[^|]+\\|([^|]+)\\|$").FindAllStringSubmatch(string(page), -1)

	documented, words, code := map[Reason]bool{}, map[string]bool{}, Code("")
	for _, row := range rows {
		if row[1] != "" {
			code = Code(row[1])
		}
		documented[Reason{row[2], code}] = strings.TrimSpace(row[3]) != ""
		words[row[2]] = true
	}

	assert.Equal(t, defined, documented)
	assert.Len(t, words, len(defined), "a word belongs to one code")
}

// The compiler cannot refuse a literal, which could leave the reason out or pair it with another code.
func TestOnlyThisPackageBuildsErrors(t *testing.T) {
	literal, files := regexp.MustCompile(`fault\.(Error|Reason|LimitReason)\{`), 0
	require.NoError(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git"):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go"):
			return nil
		}
		source, err := fs.ReadFile(root, path)
		assert.False(t, literal.Match(source), "%s must make its errors with package fault's functions", path)
		files++
		return err
	}))
	assert.Greater(t, files, 100, "the source was not found")
}

func TestMessagesNameAnInputInAPersonsWords(t *testing.T) {
	for field, want := range map[string]string{
		"title":       "the title is odd",
		"displayName": "the display name is odd",
		"boardId":     "the board is odd",
		"first":       "the page size is odd",
		"--site-name": "--site-name is odd",
	} {
		refusal := From(BadInput(Blank, field, "is odd"))
		assert.Equal(t, want, refusal.Message)
		assert.Equal(t, field, refusal.Field)
	}
}

func TestLimitOfZeroIsStillShown(t *testing.T) {
	extensions := From(BeyondLimit(TooMany, "attachments", 0, "may be %d")).Extensions()
	assert.Equal(t, map[string]any{"code": "BAD_USER_INPUT", "reason": "TOO_MANY", "field": "attachments", "limit": 0}, extensions)
}
