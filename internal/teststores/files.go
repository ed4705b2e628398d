package teststores

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// FilesHold reports whether any file below a folder has the text. A store may be writing there meanwhile.
func FilesHold(t testing.TB, folder, text string) (holds bool) {
	require.DirExists(t, folder)
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		holds = holds || bytes.Contains(content, []byte(text))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}))
	return holds
}
