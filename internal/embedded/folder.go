// Package embedded runs a small site's servers inside its own process.
package embedded

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const lockFile = "lock"

// HoldFolder creates the data folder if need be, and keeps other processes out of it. The system
// drops the lock when the process ends, however it ends.
func HoldFolder(dir string) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	held, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	}
	if !held {
		return nil, fmt.Errorf("the data folder %s is in use by another process", dir)
	}
	// A holder that was killed has left its address behind.
	if err := removeHolder(dir); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}
