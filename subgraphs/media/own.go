package media

import (
	"context"
	"io"

	"madang/contract/call"
	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/internal/batch"
)

// These answer the account subgraph, which gives members a copy of what is theirs.

func (s *Service) listUploads(ctx context.Context, wanted call.AuthorRange) ([]call.Upload, error) {
	rows, err := s.db.Read.Image.Query().Where(image.UploaderID(wanted.Author), image.IDGT(wanted.After), image.Ready(true), image.Lost(false)).
		Order(image.ByID()).Limit(wanted.Limit).All(ctx)
	return batch.Map(rows, func(row *mediadb.Image) call.Upload {
		full, _ := fileOf(row, upload.Full)
		return call.Upload{ID: row.ID, Name: upload.Name(row.Name), Bytes: int64(full.Bytes)}
	}), err
}

func (s *Service) readUpload(ctx context.Context, wanted call.UploadPiece) ([]byte, error) {
	row, err := s.findReady(ctx, wanted.Name)
	if err != nil {
		return nil, err
	}
	content, err := s.open(ctx, row.Name+string(upload.Full), wanted.Offset)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	piece, err := io.ReadAll(io.LimitReader(content, call.MaxUploadPiece))
	return piece, storeFailed(err)
}
