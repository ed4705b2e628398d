// Package forumtest runs a reader and the loader on a test's files, and keeps the records that a site would get.
package forumtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum"
	"madang/internal/admin/archive"
)

// Now is the time of every import.
var Now = time.Date(2026, time.January, 2, 3, 4, 5, 0, time.UTC)

// Files is the contents of a folder, by name.
type Files map[string]string

// Write makes a new folder.
func (files Files) Write(t testing.TB) string {
	folder := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

// Loaded is a forum that was not refused.
type Loaded struct {
	Records []archive.Record
	Report  string
}

// Load gives the reader's refusal, if there is one.
func Load(t testing.TB, reader forum.Reader, options forum.Options) (loaded Loaded, refusal error) {
	options.Now = Now
	f, err := forum.Read(t.Context(), reader, options)
	if err != nil {
		return loaded, err
	}
	defer f.Close()
	require.NoError(t, f.Each(t.Context(), nil, func(record archive.Record) error {
		loaded.Records = append(loaded.Records, record)
		return nil
	}))
	loaded.Report = f.Report.String()
	return loaded, nil
}

// Site is the records as one text, to compare.
func (l Loaded) Site(t testing.TB) string {
	text, err := json.MarshalIndent(l.Records, "", " ")
	require.NoError(t, err)
	return string(text)
}

// All is the records of one type, in order.
func All[Record archive.Record](l Loaded) (found []Record) {
	for _, record := range l.Records {
		if wanted, ok := record.(Record); ok {
			found = append(found, wanted)
		}
	}
	return found
}
