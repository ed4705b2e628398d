package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// partial ends the name of a file that is being written.
const partial = ".partial"

// Folder is a Store at a path, which the first Put creates. Only the process's user can read it.
type Folder string

// Kind implements Store.
func (Folder) Kind() string { return KindFolder }

// Close implements Store.
func (Folder) Close() {}

// path spreads files over subfolders by the start of their names, which is random.
func (f Folder) path(name string) string { return filepath.Join(string(f), name[:2], name) }

// Put implements Store.
func (f Folder) Put(_ context.Context, name, _ string, data []byte) error {
	err := f.put(f.path(name), data)
	if err != nil {
		_ = os.Remove(f.path(name) + partial) // Delete tries again.
	}
	return MarkIfFull(err)
}

func (f Folder) put(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path+partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(path+partial, path); err != nil {
		return err
	}
	// A name survives a power cut only if its folder is synced, and the two folders above the file may be new too.
	_ = syncFolder(filepath.Dir(string(f))) // If this user cannot open that one, someone else made ours.
	return cmp.Or(syncFolder(filepath.Dir(path)), syncFolder(string(f)))
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return cmp.Or(folder.Sync(), folder.Close())
}

// MarkIfFull makes the error of a full disk an ErrFull.
func MarkIfFull(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("%w: %w", ErrFull, err)
	}
	return err
}

// Open implements Store.
func (f Folder) Open(_ context.Context, name string, offset int64) (io.ReadCloser, error) {
	file, err := os.Open(f.path(name))
	if err != nil {
		return nil, markIfMissing(err)
	}
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Size implements Store.
func (f Folder) Size(_ context.Context, name string) (int64, error) {
	info, err := os.Stat(f.path(name))
	if err != nil {
		return 0, markIfMissing(err)
	}
	return info.Size(), nil
}

func markIfMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrMissing
	}
	return err
}

// Delete implements Store.
func (f Folder) Delete(_ context.Context, name string) error {
	path := f.path(name)
	for _, file := range []string{path + partial, path} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// Otherwise a power cut could bring the file back after its row has gone.
	if err := syncFolder(filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Ping implements Store.
func (f Folder) Ping(context.Context) error { return os.MkdirAll(string(f), 0o700) }
