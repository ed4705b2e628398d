package jobs

import (
	"context"

	"madang/internal/ids"
)

// Progress reads the row of the job that was started under an ID.
func (k Kind[W]) Progress(ctx context.Context, ledger Ledger, id ids.ID) (Progress, error) {
	progress, _, err := k.read(ctx, ledger, id.String())
	return progress, err
}
