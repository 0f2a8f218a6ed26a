package evidencedb

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/evidence"
	"bursar/domain/ledger"
)

// TakeCheckpoint checks every account's seal and all that was written since the last
// checkpoint, stops what it finds changed, and signs the rest. If the database is
// behind the last checkpoint, it signs nothing and holds payouts until that is
// accepted. Its cost follows the number of accounts and the new work.
func TakeCheckpoint(ctx context.Context, d *db.DB, folder Folder) error {
	dir, err := folder.lock()
	if err != nil {
		return err
	}
	defer dir.Close()
	state, err := folder.State()
	if err != nil {
		return fmt.Errorf("read the last checkpoint: %w", err)
	}
	institutions, err := admindb.Institutions(ctx, d)
	if err != nil {
		return err
	}
	behind, err := db.Read(ctx, d, access.System(0), func(tx *db.Tx) (bool, error) { return isBehind(ctx, tx, state.Last.Audit) })
	if err != nil {
		return err
	}
	if behind {
		accepted, err := db.Write(ctx, d, access.System(0), func(tx *db.Tx) (bool, error) { return holdOlder(ctx, tx, folder, state) })
		if err != nil || !accepted {
			return err
		}
		state = state.Afresh()
	}

	var sound []ledger.Mark
	for _, institution := range institutions {
		system := access.System(institution.ID)
		report, err := db.Read(ctx, d, system, func(tx *db.Tx) (ledgerdb.Report, error) {
			return ledgerdb.VerifyPast(ctx, tx, state.Marks, func(mark ledger.Mark) { sound = append(sound, mark) })
		})
		if err = errors.Join(err, discrepancydb.Quarantine(ctx, d, system, report.Faults), guardControls(ctx, d, system)); err != nil {
			return err
		}
	}
	// After the accounts, so that the trail covers every entry that is signed.
	settled, err := d.SettledAuditID(ctx)
	if err != nil {
		return err
	}
	// As a write, which a server with old keys is refused: it would sign records that
	// have the new key's seals as broken, and for good.
	trail, err := db.Write(ctx, d, access.System(0), func(tx *db.Tx) (evidence.AuditStretch, error) {
		return chainTrail(ctx, tx, state.Last.Audit.Next(), settled)
	})
	if err != nil {
		return err
	}
	next, news := state.Next(d.Clock(), sound, trail)
	if !news {
		return nil
	}
	file, err := next.Sign(d.Keys.SigningKey())
	if err != nil {
		return err
	}
	return folder.add(dir, next.No, file)
}

// holdOlder holds books that lack the last checkpoint. They were whole at the latest one that they have.
func holdOlder(ctx context.Context, tx *db.Tx, folder Folder, state evidence.CheckpointState) (accepted bool, _ error) {
	loss := evidence.Loss{Sign: hex.EncodeToString(state.Hash), Cause: evidence.Older, KnownUntil: state.Last.At}
	known, err := db.Value[bool](ctx, tx, `select exists (select from losses where sign = $1)`, loss.Sign)
	for no, behind := state.Last.No-1, !known; err == nil && behind; no-- {
		earlier, _, unread := folder.read(no)
		if unread != nil {
			break
		}
		loss.KnownUntil = earlier.At
		behind, err = isBehind(ctx, tx, earlier.Audit)
	}
	if err != nil {
		return false, err
	}
	return admindb.HoldForLoss(ctx, tx, loss)
}
