package monitordb

import (
	"context"

	"bursar/db/backupdb"
)

func (s *search) backups(ctx context.Context) error {
	state, err := backupdb.State(ctx, s.tx)
	s.found = append(s.found, state.Findings(s.tx.Now)...)
	return err
}
