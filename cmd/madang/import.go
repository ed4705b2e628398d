package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"madang/cmd/madang/site"
	"madang/internal/admin/archive"
	"madang/internal/admin/verify"
)

const (
	// An import makes much garbage and keeps little. The heap is small, as SQLite's own memory comes on top.
	importGCPercent, importHeap = 200, 110 << 20
	// danglingShown is how many references that lead nowhere an import lists.
	danglingShown = 10
)

type importCommand struct {
	Path  string     `arg:"" help:"The archive to read, or - for standard input. With --from, the forum's folder."`
	Forum forumFlags `embed:"" group:"Another forum"`
	site.Settings
}

func (c *importCommand) Run(ctx context.Context) error {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(importGCPercent)
		debug.SetMemoryLimit(importHeap)
	}
	status := newStatusLine()
	defer status.clear()
	if c.Forum.From != "" {
		return c.importForum(ctx, status)
	}
	if c.Forum != (forumFlags{}) {
		return errors.New("--check, --changes, --files, --encoding and --backslashes need --from")
	}
	return c.importArchive(ctx, status)
}

func (c *importCommand) importArchive(ctx context.Context, status *statusLine) (err error) {
	file := os.Stdin
	if c.Path != standardStream {
		if file, err = os.Open(c.Path); err != nil {
			return err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a folder; for another forum's files, give --from csv or --from stackexchange", c.Path)
	}
	const loaded = 0.6
	read, dangling := &bytesRead{status: status, total: info.Size(), tell: status.step("Storing", 0, loaded)}, 0
	counts, err := site.Import(ctx, c.Settings, operatorEnvironment(), site.Importing{
		Open:     func() (archive.Source, error) { return archive.NewReader(io.TeeReader(file, read)) },
		Deriving: status.step("Making lists and counts", loaded, 0.99),
		Dangling: func(found verify.Difference) {
			if dangling++; dangling <= danglingShown {
				status.clear()
				fmt.Println(found)
			}
		},
	})
	if err != nil {
		return err
	}
	status.clear()
	if dangling > 0 {
		fmt.Printf("The archive has %s. madang verify lists those that the site keeps.\n", countDangling(dangling))
	}
	fmt.Printf("Imported %d records.\n", counts.Total())
	return nil
}

// bytesRead shows how much of an archive has been read. A pipe has no total.
type bytesRead struct {
	status      *statusLine
	tell        func(done float64)
	read, total int64
}

func (b *bytesRead) Write(read []byte) (int, error) {
	if b.read += int64(len(read)); b.read <= b.total {
		b.tell(float64(b.read) / float64(b.total))
	} else if b.status.isDue() {
		b.status.show(fmt.Sprintf("Read %d MB", b.read/1e6))
	}
	return len(read), nil
}
