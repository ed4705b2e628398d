package forum

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Folder is the files that a Reader reads. It tells the Intake how far that is.
type Folder struct {
	path string
	// names has each file's own name under the one that the Reader knows it by, which may differ in letter case.
	names       map[string]string
	intake      *Intake
	read, total int64
}

// OpenFolder finds the files. Others with the same extension are reported, as one may only be misnamed.
func OpenFolder(in *Intake, path string, required, optional []string) (*Folder, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the forum's folder: %w", err)
	}
	f, known := &Folder{path: path, names: map[string]string{}, intake: in}, slices.Concat(required, optional)
	var ignored []string
	for _, entry := range entries {
		name := entry.Name()
		at := slices.IndexFunc(known, func(wanted string) bool { return strings.EqualFold(name, wanted) })
		switch {
		case at >= 0 && f.names[known[at]] != "":
			return nil, fmt.Errorf("%s has both %s and %s", path, f.names[known[at]], name)
		case at >= 0:
			f.names[known[at]] = name
		case strings.EqualFold(filepath.Ext(name), filepath.Ext(known[0])) && !strings.HasPrefix(name, "."):
			ignored = append(ignored, name)
		}
	}
	for _, name := range required {
		if f.names[name] == "" {
			return nil, fmt.Errorf("%s is missing from %s", name, path)
		}
	}
	if len(ignored) > 0 {
		in.Note("Files that Madang does not know: ignored", Origin{}, "%q", ignored)
	}
	for name := range maps.Values(f.names) {
		info, err := os.Stat(filepath.Join(path, name))
		if err != nil {
			return nil, err
		}
		f.total += info.Size()
	}
	return f, nil
}

// Read hands over a file's text, unless it is an optional one that is not there. A byte-order mark outranks the decoder.
func (f *Folder) Read(name string, decoder transform.Transformer, read func(name string, text io.Reader) error) error {
	if f.names[name] == "" {
		return nil
	}
	file, err := os.Open(filepath.Join(f.path, f.names[name]))
	if err != nil {
		return err
	}
	defer file.Close()
	return read(f.names[name], transform.NewReader(io.TeeReader(file, (*meter)(f)), unicode.BOMOverride(decoder)))
}

type meter Folder

func (m *meter) Write(read []byte) (int, error) {
	m.read += int64(len(read))
	m.intake.Progress(float64(m.read) / float64(max(m.total, 1)))
	return len(read), nil
}
