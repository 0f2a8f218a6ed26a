package filedb

import (
	"context"
	"crypto/sha256"
	"fmt"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Download returns a file's bytes: once as the original, and ever after as a copy.
// Commit before handing them over.
func Download(ctx context.Context, tx *db.Tx, id ref.ID) (payoutfile.Download, error) {
	// A restored database may have forgotten that the original was taken.
	if err := payoutdb.CheckKnown(tx); err != nil {
		return payoutfile.Download{}, err
	}
	file, err := lock(ctx, tx, id)
	if err != nil {
		return payoutfile.Download{}, err
	}
	bank, err := ledgerdb.BankAccount(ctx, tx, file.BankAccount)
	if err != nil {
		return payoutfile.Download{}, err
	}
	if err := tx.Settings.Pauses.CheckSending(bank.Channel); err != nil {
		return payoutfile.Download{}, err
	}
	next, err := file.Next()
	if err != nil {
		return next, err
	}
	layout, err := db.Value[string](ctx, tx, `select layout from payout_files where id = $1`, id)
	if err != nil {
		return next, err
	}
	if next.Copy {
		tx.Audit(About(id), "payout_file.copied", phrase.Say("Downloaded a copy, {0}.", next.Name))
	} else {
		digest := fmt.Sprintf("%x", sha256.Sum256(next.Data))
		tx.Audit(About(id), "payout_file.downloaded", phrase.Say("Downloaded the original, {0}, with SHA-256 {1}.", next.Name, digest))
	}
	file.Downloads++
	_, err = tx.Exec(ctx, `update payout_files set downloads = $2, seal = $3 where id = $1`, id, file.Downloads, tx.Keys.Seal(content(file, layout)))
	return next, err
}
