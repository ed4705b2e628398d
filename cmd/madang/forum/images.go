package forum

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"html"
	"io"
	"net/url"
	"strings"

	"madang/cmd/madang/forum/markup"
	"madang/contract/upload"
	"madang/internal/ids"
	"madang/subgraphs/media"
	"madang/subgraphs/media/picture"
)

// dataScheme starts the address of an image that an editor has pasted into the text itself.
const dataScheme = "data:"

// uploader makes uploads of the images that bodies show.
type uploader struct {
	*Forum
	pictures *picture.Processor
}

// unusableImage is one that stays out, though the import goes on.
type unusableImage struct{ error }

// upload gives the body with its images' new addresses.
func (u uploader) upload(ctx context.Context, origin Origin, author ids.ID, body string) (_ string, failure error) {
	body = markup.ReplaceImages(body, func(address string) string {
		if failure != nil {
			return address
		}
		if strings.HasPrefix(address, dataScheme) {
			address, failure = u.fromText(ctx, origin, author, address)
		} else if u.options.Files != nil {
			address, failure = u.fromFile(ctx, origin, author, address)
		}
		return address
	})
	return body, failure
}

func (u uploader) fromText(ctx context.Context, origin Origin, author ids.ID, address string) (string, error) {
	_, encoded, _ := strings.Cut(address, ";base64,")
	if data, err := base64.StdEncoding.DecodeString(encoded); err == nil && u.options.Files != nil {
		uploaded, err := u.store(ctx, author, bytes.NewReader(data), int64(len(data)))
		if !errors.As(err, new(unusableImage)) {
			return uploaded, err
		}
	}
	u.Report.Note(embeddedImage, origin, "")
	return "#", nil // Kept, it would be shown as pages of letters.
}

// fromFile goes by the path alone, since a forum may have had several names. Root keeps it inside the folder.
func (u uploader) fromFile(ctx context.Context, origin Origin, author ids.ID, address string) (uploaded string, err error) {
	var path string
	if parsed, err := url.Parse(html.UnescapeString(address)); err == nil {
		// An address such as ../data/a.jpg starts from a page one folder down.
		path = strings.TrimPrefix(new(url.URL).ResolveReference(parsed).Path, "/")
	}
	if found, err := u.db.Get(`SELECT address FROM uploads WHERE author = ? AND path = ?`, []any{int64(author), path}, &uploaded); found || err != nil {
		return uploaded, err
	}
	info, err := u.options.Files.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		u.Report.Note(missingImage, origin, "%.100q", address)
		return address, nil
	}
	file, err := u.options.Files.Open(path)
	if err != nil {
		u.Report.Note(unreadableImage, origin, "%.100q: %v", address, errors.Unwrap(err))
		return address, nil
	}
	defer file.Close()
	switch uploaded, err = u.store(ctx, author, file, info.Size()); {
	case errors.As(err, new(unusableImage)):
		u.Report.Note(unreadableImage, origin, "%.100q: %v", address, err)
		return address, nil
	case err != nil:
		return "", err
	}
	return uploaded, u.db.Exec(`INSERT INTO uploads VALUES (?, ?, ?)`, int64(author), path, uploaded)
}

func (u uploader) store(ctx context.Context, author ids.ID, file io.ReaderAt, size int64) (address string, err error) {
	made, err := u.pictures.Process(ctx, file, size)
	if ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		return "", unusableImage{err}
	}
	u.Report.Images++
	name := upload.New(author, made.Width, made.Height, made.Full.Type)
	for _, record := range media.RecordsOf(u.newID(), name, author, made) {
		if err := u.take(record); err != nil {
			return "", err
		}
	}
	return name.URL(upload.Full), nil
}
