package media

import (
	"io"
	"os"
	"sync"
	"time"

	"madang/internal/fault"
	"madang/internal/ids"
	"madang/subgraphs/media/files"
	"madang/subgraphs/media/picture"
)

const (
	// What the files that are arriving, or waiting to be decoded, may take of the disk: all, and one member's.
	maxSpooled         = 1 << 30
	maxSpooledByMember = 16 * picture.MaxBytes
	spoolRetry         = 5 * time.Second
)

var errCutShort = fault.Malformed("file", "the form ended before the file did")

// spool keeps uploads in temporary files until they are decoded, so that a slow sender holds no memory. Bytes
// count as they arrive, and so claiming a large file takes nothing from the others.
type spool struct {
	mu       sync.Mutex
	total    int
	byMember map[ids.ID]int
}

// spooled is one temporary file.
type spooled struct {
	file   *os.File
	size   int
	spool  *spool
	member ids.ID
	// refusal tells the spool's own failure from the sender's.
	refusal error
}

// receive reads a whole file. The caller discards it.
func (s *spool) receive(member ids.ID, from io.Reader) (*spooled, error) {
	file, err := os.CreateTemp("", "madang-upload-")
	if err != nil {
		return nil, storeFailed(files.MarkIfFull(err))
	}
	// Without a name, it is gone even if the process is killed. Windows refuses, and leaves it to discard.
	_ = os.Remove(file.Name())
	received := &spooled{file: file, spool: s, member: member}
	if _, err := io.Copy(received, from); err != nil {
		received.discard()
		if received.refusal != nil {
			return nil, received.refusal
		}
		return nil, errCutShort
	}
	return received, nil
}

func (f *spooled) Write(data []byte) (n int, err error) {
	switch {
	case f.size+len(data) > picture.MaxBytes:
		f.refusal = ErrTooManyBytes
	case !f.spool.add(f.member, len(data)):
		f.refusal = fault.Busy("", "too many images are being uploaded", spoolRetry)
	default:
		f.size += len(data)
		n, err = f.file.Write(data)
		f.refusal = storeFailed(files.MarkIfFull(err))
	}
	return n, f.refusal
}

func (f *spooled) discard() {
	_, _ = f.file.Close(), os.Remove(f.file.Name())
	f.spool.add(f.member, -f.size)
}

// add reports false, and adds nothing, if the bytes do not fit.
func (s *spool) add(member ids.ID, bytes int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total+bytes > maxSpooled || s.byMember[member]+bytes > maxSpooledByMember {
		return false
	}
	s.total += bytes
	if s.byMember[member] += bytes; s.byMember[member] == 0 {
		delete(s.byMember, member)
	}
	return true
}
