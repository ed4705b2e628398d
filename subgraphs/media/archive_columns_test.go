package media_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/internal/admin/archive"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/internal/archivetest"
	"madang/subgraphs/media"
)

func imageRecord(id, uploader ids.ID, fullBytes int) *media.ImageRecord {
	return &media.ImageRecord{
		ID: id, Name: string(upload.New(uploader, 3, 2, "image/gif")), Uploader: uploader, EverUsed: true,
		Files: []media.FileRecord{{Type: "image/gif", Bytes: fullBytes}, {Variant: ".thumb", Type: "image/png", Bytes: 2}, {Variant: ".avatar", Type: "image/jpeg", Bytes: 1}},
	}
}

func archived(settings media.Settings) archive.Database {
	return archive.Database{Name: "media", Part: media.Archive(settings), Schema: *mediadb.Definition}
}

func TestEveryColumnAndFileSurvivesImportAndExport(t *testing.T) {
	t.Parallel()
	roundTrip := func(t *testing.T, settings media.Settings) {
		user := ids.FirstAt(time.Now().Add(-time.Hour))
		db := mediadb.Connect(archivetest.RoundTrip(t, archived(settings), user+2,
			&media.ChunkRecord{Image: user + 1, Data: bytes.Repeat([]byte("abcd"), 1<<18)}, &media.ChunkRecord{Image: user + 1, Data: []byte("efghi")},
			imageRecord(user+1, user, 1<<20+2),
			&media.ChunkRecord{Image: user + 2, Data: []byte("wxyz")}, imageRecord(user+2, 0, 1),
		))
		archivetest.AssertEveryColumnIsSet(t, db.Image.Query().AllX(t.Context()), "Lost") // An export leaves those out.
	}
	t.Run("folder", func(t *testing.T) { roundTrip(t, media.Settings{Folder: t.TempDir()}) })
	t.Run("s3", func(t *testing.T) { roundTrip(t, media.Settings{S3: teststores.S3(t)}) })
}

func TestImportRefusesAnImageThatCouldNotHaveBeenUploaded(t *testing.T) {
	t.Parallel()
	user, stores := ids.FirstAt(time.Now().Add(-time.Hour)), teststores.New(t)
	database := archived(media.Settings{Folder: t.TempDir()})
	database.SQL = stores.OpenSQL(t, "media", database.Schema)
	for want, spoil := range map[string]func(*media.ImageRecord){
		"name is not that of an upload": func(r *media.ImageRecord) { r.Name = "../../account.db" },
		"not made for this uploader":    func(r *media.ImageRecord) { r.Uploader++ },
		"files must have the variants":  func(r *media.ImageRecord) { r.Files[1].Variant = "/../x" },
		"type must be one of":           func(r *media.ImageRecord) { r.Files[0].Type = "text/html" },
		"bytes must be 1 to":            func(r *media.ImageRecord) { r.Files[0].Bytes, r.Files[1].Bytes = -1, 4 },
		"not the size of the chunks":    func(r *media.ImageRecord) { r.Files[0].Bytes++ },
	} {
		record := imageRecord(user+1, user, 1)
		spoil(record)
		var given bytes.Buffer
		w := archive.NewWriter(&given, user+1)
		require.NoError(t, w.Write(&media.ChunkRecord{Image: record.ID, Data: []byte("wxyz")}))
		require.NoError(t, w.Write(record))
		_, err := w.Finish()
		require.NoError(t, err)
		from, err := archive.NewReader(&given)
		require.NoError(t, err)

		load := archive.Import{Databases: []archive.Database{database}, From: from, Log: teststores.Log(t), Now: clock.System, Exclusive: true}
		require.NoError(t, load.Begin(t.Context()))
		_, err = load.Load(t.Context())
		assert.ErrorContains(t, err, want)
	}
}
