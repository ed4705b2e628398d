package account

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net/http"
	"time"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/internal/fault"
	"madang/internal/host"
	"madang/subgraphs/account/takeout"
)

// ExportRoute is where members download their own data.
var ExportRoute = host.Route{Pattern: "GET /account/export", Rate: "exports"}

const (
	// Each export holds a few megabytes while it runs.
	exportsAtOnce = 8
	// exportHeadStart is held back, so that most failures can still be answered with an error.
	exportHeadStart = 1 << 20
)

func (s *Service) serveExport(w http.ResponseWriter, r *http.Request) {
	download := &download{ResponseWriter: w}
	err := s.export(r.Context(), viewer.From(r.Context()), download)
	if err == nil || r.Context().Err() != nil {
		return
	}
	if fault.From(err).Cause != nil {
		s.log.WarnContext(r.Context(), "a member's export failed", "error", err)
	}
	if download.hasBegun {
		panic(http.ErrAbortHandler) // Only a broken connection tells a browser that the file is not whole.
	}
	fault.Write(w, err)
}

func (s *Service) export(ctx context.Context, by viewer.Viewer, to io.Writer) error {
	if err := cmp.Or(by.MustSignIn(), by.MayManageAccount()); err != nil {
		return err
	}
	if !s.exports.TryAcquire(1) {
		return fault.Busy("", "too many members are downloading their data", 30*time.Second)
	}
	defer s.exports.Release(1)
	profile, badProfile := s.Self(ctx, by)
	email, badEmail := s.Email(ctx, by.User)
	if profile == nil || badEmail != nil {
		return cmp.Or(badProfile, badEmail, call.ErrNoUser)
	}
	held := bufio.NewWriterSize(to, exportHeadStart)
	if err := takeout.Write(ctx, held, s.peers, takeout.Member{User: *profile, Email: email}, s.now()); err != nil {
		return err
	}
	return held.Flush()
}

// download sends its headers with its first bytes.
type download struct {
	http.ResponseWriter
	hasBegun bool
}

func (d *download) Write(data []byte) (int, error) {
	if !d.hasBegun {
		d.hasBegun = true
		d.Header().Set("Content-Type", "application/zip")
		d.Header().Set("Content-Disposition", `attachment; filename="my-data.zip"`)
		d.Header().Set("Cache-Control", "no-store")
	}
	return d.ResponseWriter.Write(data)
}
