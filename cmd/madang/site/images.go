package site

import (
	"cmp"
	"errors"
	"path/filepath"

	"madang/internal/budget"
	"madang/internal/flagcheck"
	"madang/subgraphs/media"
)

// maxUploadMB is a tebibyte.
const maxUploadMB = 1 << 20

// Images is the flags for uploads. Left to itself, the parser would call the first one's variable MADANG_S_3.
type Images struct {
	S3             string `group:"Images" name:"s3" env:"MADANG_S3" placeholder:"URL" help:"Keep images in an S3-compatible store: https://KEY:SECRET@host/bucket"`
	ImagesFolder   string `group:"Images" placeholder:"DIR" help:"Keep images in this folder. With SQLite they are in the data folder. With --mysql, uploads are off without this or --s3."`
	UploadMBPerDay int    `group:"Images" name:"upload-mb-per-day" default:"200" placeholder:"N" help:"The mebibytes of stored images that one user may add in 24 hours (${default})."`
}

func (i Images) check() error {
	if i.S3 != "" && i.ImagesFolder != "" {
		return errors.New("give either --s3 or --images-folder")
	}
	return flagcheck.Within("--upload-mb-per-day", i.UploadMBPerDay, 1, maxUploadMB)
}

// TakesUploads reports whether the site has a store for images.
func (s Settings) TakesUploads() bool {
	store := s.media()
	return store.S3 != "" || store.Folder != ""
}

// media takes no folder for granted on MySQL, where the next process may be on another machine.
func (s Settings) media() media.Settings {
	settings := media.Settings{S3: s.Images.S3, Namespace: s.Namespace, Folder: s.Images.ImagesFolder}
	if s.mysqlOf("media") == "" {
		settings.Folder = cmp.Or(settings.Folder, filepath.Join(s.Data, "images"))
	}
	if s.Limits.RateLimits {
		settings.DailyBytes = s.Images.UploadMBPerDay * budget.MiB
	}
	return settings
}
