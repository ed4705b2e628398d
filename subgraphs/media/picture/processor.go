package picture

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/kovidgoyal/imaging"
	"golang.org/x/sync/semaphore"
)

const (
	// memoryBudget is for all the images that are being processed.
	memoryBudget = 1 << 30
	// maxWait lets a slow core work through a batch of a camera's largest photos.
	maxWait     = 2 * time.Minute
	maxAdmitted = 64
	// largeJob is the memory above which a collection is worth its time.
	largeJob = 128 << 20
)

// Processor shares memory and cores among images. A process has one.
type Processor struct {
	// admitted counts the images that wait or run.
	admitted *semaphore.Weighted
	// inspecting lets one file be read ahead of its turn, so that a refusal waits for no decoding.
	inspecting *semaphore.Weighted
	memory     *semaphore.Weighted
	// leastShare is the memory that even a small image is charged. That is what limits how many run at once.
	leastShare int64
	maxWait    time.Duration
}

// NewProcessor makes a processor that works on half of the cores at most, and leaves the others to pages.
func NewProcessor() *Processor {
	imaging.SetMaxProcs(1) // Or the library would spread each image over all cores.
	return &Processor{
		admitted: semaphore.NewWeighted(maxAdmitted), inspecting: semaphore.NewWeighted(1), memory: semaphore.NewWeighted(memoryBudget),
		leastShare: memoryBudget / int64(max(1, runtime.GOMAXPROCS(0)/2)), maxWait: maxWait,
	}
}

// Process makes the images to serve from a file. It holds nothing of the file while it waits for its turn, for
// up to two minutes. An error is one of this package's refusals, the context's, or the file's.
func (p *Processor) Process(ctx context.Context, file io.ReaderAt, size int64) (*Picture, error) {
	if size > MaxBytes {
		return nil, ErrTooManyBytes
	}
	if !p.admitted.TryAcquire(1) {
		return nil, ErrBusy
	}
	defer p.admitted.Release(1)
	waiting, cancel := context.WithTimeoutCause(ctx, p.maxWait, ErrBusy)
	defer cancel()

	needed, err := p.estimate(waiting, file, size)
	if err != nil {
		return nil, err
	}
	if needed > memoryBudget {
		return nil, ErrTooComplex
	}
	share := max(needed, p.leastShare)
	if p.memory.Acquire(waiting, share) != nil {
		return nil, context.Cause(waiting)
	}
	defer p.memory.Release(share)
	if needed > largeJob {
		defer runtime.GC() // The memory is not free for the next image until it has been collected.
	}
	s, err := read(file, size)
	if err != nil {
		return nil, err
	}
	return s.render(ctx)
}

func (p *Processor) estimate(ctx context.Context, file io.ReaderAt, size int64) (memory int64, err error) {
	if p.inspecting.Acquire(ctx, 1) != nil {
		return 0, context.Cause(ctx)
	}
	defer p.inspecting.Release(1)
	s, err := read(file, size)
	if err != nil {
		return 0, err
	}
	return s.memory(size), nil
}

func read(file io.ReaderAt, size int64) (*source, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), data); err != nil {
		return nil, fmt.Errorf("read the upload: %w", err)
	}
	return inspect(data)
}
