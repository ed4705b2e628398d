package media

import (
	"context"
	"errors"
	"io"
	"time"

	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/internal/fault"
	"madang/subgraphs/media/files"
)

const (
	// CacheFor is how long a browser or a proxy may show an image without asking again, and publicFor is how long
	// this process believes that guests see one. Together they leave ten seconds of a minute for an event to arrive.
	CacheFor  = 45 * time.Second
	publicFor = 5 * time.Second

	publicCacheBytes = 4 << 20
	publicImageBytes = 1 << 10
)

// errNoImage is the same for an image that is out of sight and one that never was.
var errNoImage = fault.New(fault.NoImage, "there is no such image")

// File is one of an image's files, which the viewer may see.
type File struct {
	Name, Type string
	Bytes      int
	// IsPublic means that guests see one of the image's uses.
	IsPublic bool
}

// publicImage spares the stores a popular image's requests.
type publicImage struct {
	row   *mediadb.Image
	until time.Time
}

// Find gives the file at an address. It asks nothing of the store.
func (s *Service) Find(ctx context.Context, by viewer.Viewer, address string) (File, error) {
	name, variant, ok := upload.Parse(address)
	if !ok {
		return File{}, errNoImage
	}
	row, isPublic, err := s.findSeen(ctx, by, name)
	if err != nil {
		return File{}, err
	}
	file, ok := fileOf(row, variant)
	if !ok {
		return File{}, errNoImage
	}
	return File{Name: fileName(row, file), Type: file.Type, Bytes: file.Bytes, IsPublic: isPublic}, nil
}

func (s *Service) findSeen(ctx context.Context, by viewer.Viewer, name upload.Name) (_ *mediadb.Image, isPublic bool, _ error) {
	now := s.now()
	if known, ok := s.public.Get(name); ok && now.Before(known.until) {
		return known.row, true, nil
	}
	row, err := s.findReady(ctx, name)
	if err != nil || !row.EverUsed {
		return row, false, err
	}
	isSeen, isPublic, err := s.whoSees(ctx, by, row.Name)
	switch {
	case err != nil:
		return nil, false, err
	case !isSeen:
		return nil, false, errNoImage
	case isPublic:
		s.public.Add(name, publicImage{row, now.Add(publicFor)}, publicImageBytes)
	}
	return row, isPublic, nil
}

func (s *Service) findReady(ctx context.Context, name upload.Name) (*mediadb.Image, error) {
	row, err := s.db.Read.Image.Query().Where(image.Name(string(name)), image.Ready(true)).Only(ctx)
	if mediadb.IsNotFound(err) {
		return nil, errNoImage
	}
	return row, err
}

// Open reads a file that Find gave.
func (s *Service) Open(ctx context.Context, file File) (io.ReadCloser, error) {
	return s.open(ctx, file.Name, 0)
}

func (s *Service) open(ctx context.Context, file string, offset int64) (io.ReadCloser, error) {
	if s.files == nil {
		return nil, storeFailed(errNoStore)
	}
	content, err := s.files.Open(ctx, file, offset)
	if errors.Is(err, files.ErrMissing) {
		return nil, errNoImage
	}
	return content, storeFailed(err)
}
