package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// checkAtOnceBytes is the largest file that is previewed while its uploader waits.
const checkAtOnceBytes = 128 << 10

// UploadFile keeps a file and has it previewed. It changes nothing in the books. A small
// file that is refused, for anything but a question about how to read it, is not kept.
func UploadFile(ctx context.Context, tx *db.Tx, bankID ledger.BankAccountID, name string, data []byte, options bankfile.Options) (reconcile.File, error) {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bankID)
	if err != nil {
		return reconcile.File{}, err
	}
	file, err := storeFile(ctx, tx, bank.ID, name, data, options)
	if err != nil || file.State == reconcile.FileImported || file.State == reconcile.FileImporting {
		return file, err
	}
	tx.Audit(AboutFile(file.ID), "statement.uploaded", phrase.Say("Uploaded {0} for bank account {1}.", file.Name, bank.Number))
	return previewFile(ctx, tx, bank, file, data)
}

// RereadFile previews a file again, with a person's answer on how to read it.
func RereadFile(ctx context.Context, tx *db.Tx, id int64, options bankfile.Options) (reconcile.File, error) {
	bank, file, err := lockFile(ctx, tx, id)
	if err != nil {
		return file, err
	}
	if file.State == reconcile.FileImported || file.State == reconcile.FileImporting {
		return file, errNotWaiting(file)
	}
	data, err := FileContent(ctx, tx, id)
	if err != nil {
		return file, err
	}
	file.Options = options
	tx.Audit(AboutFile(file.ID), "statement.reread", phrase.Say("Changed how the file is read."))
	return previewFile(ctx, tx, bank, file, data)
}

// ConfirmFile has a previewed file imported by a job. The reading is the Reading of
// the file whose preview was seen, and allMoneyIn the answer to its question, if it had one.
func ConfirmFile(ctx context.Context, tx *db.Tx, id int64, reading string, allMoneyIn bool) error {
	file, err := db.CollectOne(ctx, tx, fileRow.Scan, selectFiles+`f.id = $2 for no key update of f`, tx.Institution(), id)
	switch {
	case err != nil:
		return err
	case file.State != reconcile.FilePreviewed:
		return errNotWaiting(file)
	case file.Reading() != reading:
		return fault.Conflict("stale_preview", "The file has been read another way since this preview. Look at it again.")
	}
	if err := file.Report.CheckDirection(allMoneyIn); err != nil {
		return err
	}
	file.State, file.ImportedBy, file.Options.AllMoneyIn = reconcile.FileImporting, tx.Actor.Ref, allMoneyIn
	said := phrase.Say("Confirmed the import.")
	if file.Report.Unsigned {
		said = phrase.Say("Confirmed the import, and that every line is money in.")
	}
	tx.Audit(AboutFile(id), "statement.confirmed", said)
	return enqueueFile(ctx, tx, file)
}

func errNotWaiting(file reconcile.File) error {
	return fault.Conflict("file_not_waiting", "This file is not waiting for that: {0}.", file.State)
}

func lockFile(ctx context.Context, tx *db.Tx, id int64) (bank ledger.BankAccount, file reconcile.File, err error) {
	if file, err = GetFile(ctx, tx, id); err != nil {
		return bank, file, err
	}
	if bank, err = ledgerdb.LockBankAccount(ctx, tx, file.BankAccount); err != nil {
		return bank, file, err
	}
	file, err = GetFile(ctx, tx, id)
	return bank, file, err
}

// enqueueFile gives a busy file to a job.
func enqueueFile(ctx context.Context, tx *db.Tx, file reconcile.File) error {
	if err := saveFile(ctx, tx, file); err != nil {
		return err
	}
	return tx.Enqueue(ctx, jobargs.StatementFile{Institution: tx.Institution(), File: file.ID})
}

// previewFile previews a small file at once, and leaves a large one to a job.
func previewFile(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file reconcile.File, data []byte) (reconcile.File, error) {
	file.State = reconcile.FileChecking
	if bankfile.UnpackedSize(data) > checkAtOnceBytes {
		return file, enqueueFile(ctx, tx, file)
	}
	file, err := advanceFile(ctx, tx, bank, file, data, noProgress)
	if err != nil {
		return file, err
	}
	if file.State == reconcile.FileRefused && !file.HasQuestion() {
		return file, &fault.Error{Kind: fault.KindInvalid, Code: file.RefusalCode, Message: file.Refusal}
	}
	return file, nil
}

// advanceFile takes a busy file to its next state. A preview is a rehearsal of the import.
func advanceFile(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file reconcile.File, data []byte, begin func(reconcile.ImportStep)) (reconcile.File, error) {
	work := func(tx *db.Tx) (err error) {
		file.Report, err = importLines(ctx, tx, bank, file, data, begin)
		return err
	}
	var err error
	if file.State == reconcile.FileChecking {
		err = tx.Rehearse(ctx, work)
	} else {
		err = tx.Try(ctx, work)
	}
	switch refusal, refused := fault.As(err); {
	case refused:
		file.State, file.RefusalCode, file.Refusal, file.Report = reconcile.FileRefused, refusal.Code, refusal.Message, reconcile.ImportReport{}
	case err != nil:
		return file, err
	case file.State == reconcile.FileChecking:
		file.State, file.RefusalCode, file.Refusal = reconcile.FilePreviewed, "", phrase.Message{}
	default:
		return file, markImported(ctx, tx, file)
	}
	return file, saveFile(ctx, tx, file)
}
