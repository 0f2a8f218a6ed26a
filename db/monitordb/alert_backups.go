package monitordb

import (
	"context"
)

func (s *search) backups(ctx context.Context) error {
	state, err := BackupState(ctx, s.tx)
	s.found = append(s.found, state.Findings(s.tx.Now)...)
	return err
}
