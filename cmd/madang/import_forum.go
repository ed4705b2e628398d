package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"madang/cmd/madang/forum"
	"madang/cmd/madang/forum/csvfiles"
	"madang/cmd/madang/forum/stackexchange"
	"madang/cmd/madang/site"
	"madang/internal/admin/archive"
	"madang/internal/clock"
	"madang/subgraphs/account"
	"madang/subgraphs/account/password"
)

// forumFlags have no variables, as they describe one run and not the site.
type forumFlags struct {
	From        string               `env:"-" enum:",csv,stackexchange" default:"" placeholder:"KIND" help:"Read another forum's files: csv or stackexchange."`
	Check       bool                 `env:"-" help:"Read everything and print the report, but change no site."`
	Changes     string               `env:"-" placeholder:"FILE" help:"List every row that is changed or left out here. The report has only the first few."`
	Files       string               `env:"-" placeholder:"FOLDER" help:"The old site's root. An image in a body whose path is found there becomes an upload."`
	Encoding    string               `env:"-" placeholder:"NAME" help:"The encoding of the CSV files if it is not UTF-8, such as cp949."`
	Backslashes csvfiles.Backslashes `env:"-" enum:",escapes,text" default:"" placeholder:"KIND" help:"How to read backslashes and quotes in files with tabs: escapes, as from mysql --batch, or text, as in CSV."`
}

func (c *importCommand) reader() (forum.Reader, error) {
	flags := c.Forum
	if flags.From == "csv" {
		return csvfiles.Reader(c.Path, csvfiles.Options{Encoding: flags.Encoding, Backslashes: flags.Backslashes, Zone: c.TimeZone.Location}), nil
	}
	if flags.Encoding != "" || flags.Backslashes != "" {
		return nil, errors.New("--encoding and --backslashes are only for --from csv")
	}
	return stackexchange.Reader(c.Path), nil
}

func (c *importCommand) importForum(ctx context.Context, status *statusLine) error {
	options := forum.Options{Now: clock.System().Truncate(time.Millisecond)}
	if c.Forum.Files != "" {
		if !c.TakesUploads() {
			return errors.New("--files needs a store for images; give --s3 or --images-folder")
		}
		root, err := os.OpenRoot(c.Forum.Files)
		if err != nil {
			return fmt.Errorf("--files: %w", err)
		}
		defer root.Close()
		options.Files = root
	}
	run := c.fillSite
	if c.Forum.Check {
		run = c.checkForum
	}
	if c.Forum.Changes == "" {
		return run(ctx, options, status)
	}
	return replaceFile(c.Forum.Changes, func(changes io.Writer) error {
		options.Changes = changes
		return run(ctx, options, status)
	})
}

func (c *importCommand) readForum(ctx context.Context, options forum.Options) (*forum.Forum, error) {
	reader, err := c.reader()
	if err != nil {
		return nil, err
	}
	return forum.Read(ctx, reader, options)
}

func (c *importCommand) checkForum(ctx context.Context, options forum.Options, status *statusLine) error {
	const read = 0.5
	options.Reading, options.Loading = status.step("Reading", 0, read), status.step("Checking", read, 0.99)
	f, err := c.readForum(ctx, options)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Each(ctx, nil, func(archive.Record) error { return nil }); err != nil {
		return err
	}
	status.clear()
	fmt.Printf("%s\nNothing was written. Leave out --check to import it.\n", f.Report)
	return nil
}

func (c *importCommand) fillSite(ctx context.Context, options forum.Options, status *statusLine) (err error) {
	adminPassword := cmp.Or(c.AdminPassword, rand.Text())
	if options.AdminPasswordHash, err = password.NewHasher().Hash(ctx, adminPassword); err != nil {
		return err
	}
	// The steps' shares of the time, as the benchmark has them.
	const read, loaded = 0.2, 0.65
	options.Reading, options.Loading = status.step("Reading", 0, read), status.step("Storing", read, loaded)
	var f *forum.Forum
	_, err = site.Import(ctx, c.Settings, operatorEnvironment(), site.Importing{
		Open: func() (_ archive.Source, err error) {
			f, err = c.readForum(ctx, options)
			return f, err
		},
		Deriving: status.step("Making lists and counts", loaded, 0.99),
	})
	if f != nil {
		defer f.Close()
	}
	if err != nil {
		return err
	}
	status.clear()
	fmt.Printf("%s\nImported. Start the site with madang serve.\n", f.Report)
	if c.AdminPassword == "" {
		revealPassword(account.AdminHandle, adminPassword)
	}
	return nil
}
