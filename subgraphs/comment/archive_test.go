package comment_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/ent/commentdb"
	"madang/internal/admin/archive"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
)

func TestLargeImportEndsWithEveryIndexEvenAfterOneThatFailed(t *testing.T) {
	t.Parallel()
	stores := teststores.New(t)
	if stores.Lot != "" {
		t.Skip("on Vitess an import drops no index")
	}
	db := archive.Database{Name: "comment", Part: comment.Archive, Schema: *commentdb.Definition, SQL: stores.OpenSQL(t, "comment", *commentdb.Definition)}
	first := ids.FirstAt(time.Now().Add(-time.Hour))
	importComments := func(count int64, isWhole bool) (missing []string) {
		var file bytes.Buffer
		w := archive.NewWriter(&file, first+ids.ID(count))
		require.NoError(t, w.Write(&comment.ThreadRecord{Article: first, Board: first, RepliesIssued: count}))
		for i := range count {
			place, _ := path.Path("").Child(i)
			require.NoError(t, w.Write(&comment.Record{ID: first + ids.ID(i), Article: first, Path: place, Version: 1, Body: "hello"}))
		}
		_, err := w.Finish()
		require.NoError(t, err)
		if !isWhole {
			file.Truncate(file.Len() - 10)
		}
		from, err := archive.NewReader(&file)
		require.NoError(t, err)
		job := archive.Import{Databases: []archive.Database{db}, From: from, Log: teststores.Log(t), Now: clock.System, Exclusive: true}
		require.NoError(t, job.Begin(t.Context()))
		_, err = job.Load(t.Context())
		require.Equal(t, isWhole, err == nil, err)
		missing, err = db.SQL.Missing(t.Context(), db.Schema.Tables)
		require.NoError(t, err)
		return missing
	}
	assert.Empty(t, importComments(6000, true))
	assert.NotEmpty(t, importComments(6000, false), "it loads without them")
	assert.Empty(t, importComments(1, true))
}
