package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"madang/bench/dataset"
	"madang/bench/process"
)

// movedIn is what one import of a forum took.
type movedIn struct{ seconds, megabytes float64 }

// moveIn imports a forum from CSV files into embedded stores, and one of a tenth of its size.
func (b *bench) moveIn(ctx context.Context) ([]reading, error) {
	small, err := b.importForum(ctx, b.size.movedIn/10)
	if err != nil {
		return nil, err
	}
	large, err := b.importForum(ctx, b.size.movedIn)
	if err != nil {
		return nil, err
	}
	return []reading{
		{large.seconds, fmt.Sprintf("%d articles and %d comments; a tenth took %.0f s", b.size.movedIn, b.size.movedIn*dataset.CommentsPerArticle, small.seconds)},
		{large.megabytes, ""},
		{large.megabytes / small.megabytes, fmt.Sprintf("%.0f over %.0f MB", large.megabytes, small.megabytes)},
	}, nil
}

func (b *bench) importForum(ctx context.Context, articles int) (took movedIn, err error) {
	s, files := b.embeddedSite("moved"), filepath.Join(b.folder, "old-forum")
	defer os.RemoveAll(s.folder)
	defer os.RemoveAll(files)
	if err := os.MkdirAll(files, 0o700); err != nil {
		return took, err
	}
	if err := dataset.WriteOldForum(files, articles); err != nil {
		return took, err
	}
	var report bytes.Buffer
	cmd := process.Command(ctx, s.variables, b.options.Binary, "import", "--from", "csv", files)
	cmd.Stdout = &report
	began := time.Now()
	peak, err := process.RunForPeak(cmd)
	if err != nil {
		return took, err
	}
	// A report that goes on after its totals has changed or left out rows.
	whole := fmt.Sprintf(`Articles +%d\nComments +%d\n(.+\n){3}\nImported\.`, articles, articles*dataset.CommentsPerArticle)
	if !regexp.MustCompile(whole).MatchString(strings.ReplaceAll(report.String(), ",", "")) {
		return took, fmt.Errorf("the import is not whole:\n%s", &report)
	}
	return movedIn{time.Since(began).Seconds(), float64(peak) / megabyte}, nil
}
