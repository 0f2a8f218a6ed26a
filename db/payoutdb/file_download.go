package payoutdb

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/sentlog"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// DownloadFile returns a file's bytes: once as the original, and ever after as a copy.
// Commit before handing them over.
func DownloadFile(ctx context.Context, tx *db.Tx, id ref.ID) (payout.Download, error) {
	// A restored database may have forgotten that the original was taken.
	if err := tx.CheckNewest(ctx); err != nil {
		return payout.Download{}, err
	}
	file, err := lockFile(ctx, tx, id)
	if err != nil {
		return payout.Download{}, err
	}
	bank, err := ledgerdb.BankAccount(ctx, tx, file.BankAccount)
	if err != nil {
		return payout.Download{}, err
	}
	if err := tx.Settings.Pauses.CheckSending(bank.Channel); err != nil {
		return payout.Download{}, err
	}
	if !file.NextIsCopy() {
		if file, err = makeOriginal(ctx, tx, file); err != nil {
			return payout.Download{}, err
		}
	}
	next, err := file.Next()
	if err != nil {
		return next, err
	}
	if next.Copy {
		tx.Audit(AboutFile(id), "payout_file.copied", phrase.Say("Downloaded a copy, {0}.", next.Name))
	} else {
		digest := fmt.Sprintf("%x", sha256.Sum256(next.Data))
		tx.Audit(AboutFile(id), "payout_file.downloaded", phrase.Say("Downloaded the original, {0}, with SHA-256 {1}.", next.Name, digest))
	}
	if err := tx.Leave(ctx, sentlog.Downloaded, id.String(), file.Total); err != nil {
		return next, err
	}
	return next, countDownload(ctx, tx, file)
}

func countDownload(ctx context.Context, tx *db.Tx, file payout.File) error {
	layout, err := db.Value[string](ctx, tx, `select layout from payout_files where id = $1`, file.ID)
	if err != nil {
		return err
	}
	file.Downloads++
	_, err = tx.Exec(ctx, `update payout_files set downloads = $2, count = $3, total = $4, seal = $5 where id = $1`,
		file.ID, file.Downloads, file.Count, file.Total, tx.Keys.Seal(fileContent(file, layout)))
	return err
}

// makeOriginal takes the payouts that have ended out of a file that is about to leave, and
// refuses one with a payout that may have been paid since the export.
func makeOriginal(ctx context.Context, tx *db.Tx, file payout.File) (payout.File, error) {
	file, ended := file.Original()
	suspicions, err := Suspicions(ctx, tx, db.Map(file.Lines, func(line payout.FileLine) payout.Payout { return line.Payout })...)
	if err != nil {
		return file, err
	}
	for _, line := range file.Lines {
		if found := suspicions[line.ID]; len(found) > 0 {
			return file, fault.Conflict("payout_suspect",
				"The file cannot be downloaded yet, because of payout {0}. {1} Open that payout, and match it to its debit, cancel it or ask to send it all the same.",
				line.ID.Short(), found[0].Say())
		}
	}
	for _, line := range ended {
		why := phrase.Say("Payout {0} is left out of the file {1}, since it was “{2}” before anyone downloaded it.", line.ID.Short(), file.Number(), line.State)
		tx.Audit(AboutFile(file.ID), "payout_file.left_out", why)
		tx.Audit(About(line.ID), "payout.left_out", why)
		if _, err := tx.Exec(ctx, `delete from payout_file_lines where payout_id = $1`, line.ID); err != nil {
			return file, err
		}
	}
	return file, nil
}

// outOfFile returns a stopped payout as unsent if nobody can have downloaded its file, which it would otherwise
// hold up for good. It returns any other as it is. A download locks its payouts, so the answer holds for a locked one.
func outOfFile(ctx context.Context, tx *db.Tx, p payout.Payout) (payout.Payout, error) {
	ids, err := db.Values[ref.ID](ctx, tx, `
		select f.id from payout_files f join payout_file_lines l on l.file_id = f.id where l.payout_id = $1 and f.downloads = 0`, p.ID)
	if err != nil || len(ids) == 0 {
		return p, err
	}
	suspicions, err := Suspicions(ctx, tx, p)
	if err != nil || len(suspicions[p.ID]) == 0 {
		return p, err
	}
	file, err := GetFile(ctx, tx, ids[0])
	if err != nil || file.Restored || file.Broken {
		return p, err
	}
	p.Attempts = slices.Clone(p.Attempts)
	last := &p.Attempts[len(p.Attempts)-1]
	last.Standing, last.OpenSends = payout.Open, 0
	return p, nil
}
