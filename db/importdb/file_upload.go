package importdb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement/intake"
	"bursar/domain/statement/read"
)

// checkAtOnceBytes is the largest file that is previewed while its uploader waits.
const checkAtOnceBytes = 128 << 10

// Upload keeps a file and has it previewed. It changes nothing in the books. A small
// file that is refused, for anything but a question about how to read it, is not kept.
func Upload(ctx context.Context, tx *db.Tx, bankID ledger.BankAccountID, name string, data []byte, options read.Options) (intake.File, error) {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bankID)
	if err != nil {
		return intake.File{}, err
	}
	file, err := keep(ctx, tx, bank.ID, name, data, options)
	if err != nil || file.State == intake.Imported || file.State == intake.Importing {
		return file, err
	}
	tx.Audit(About(file.ID), "statement.uploaded", phrase.Say("Uploaded {0} for bank account {1}.", file.Name, bank.Number))
	return check(ctx, tx, bank, file, data)
}

// Reread previews a file again, with a person's answer on how to read it.
func Reread(ctx context.Context, tx *db.Tx, id int64, options read.Options) (intake.File, error) {
	bank, file, err := lock(ctx, tx, id)
	if err != nil {
		return file, err
	}
	if file.State == intake.Imported || file.State == intake.Importing {
		return file, errNotWaiting(file)
	}
	data, err := Content(ctx, tx, id)
	if err != nil {
		return file, err
	}
	file.Options = options
	tx.Audit(About(file.ID), "statement.reread", phrase.Say("Changed how the file is read."))
	return check(ctx, tx, bank, file, data)
}

// Confirm has a previewed file imported by a job. The reading is the Reading of
// the file whose preview was seen, and allMoneyIn the answer to its question, if it had one.
func Confirm(ctx context.Context, tx *db.Tx, id int64, reading string, allMoneyIn bool) error {
	file, err := db.One[intake.File](ctx, tx, selectFiles+`f.id = $2 for no key update of f`, tx.Institution(), id)
	switch {
	case err != nil:
		return err
	case file.State != intake.Previewed:
		return errNotWaiting(file)
	case file.Reading() != reading:
		return fault.Conflict("stale_preview", "The file has been read another way since this preview. Look at it again.")
	}
	if err := file.Report.CheckDirection(allMoneyIn); err != nil {
		return err
	}
	file.State, file.ImportedBy, file.Options.AllMoneyIn = intake.Importing, tx.Actor.Ref, allMoneyIn
	said := phrase.Say("Confirmed the import.")
	if file.Report.Unsigned {
		said = phrase.Say("Confirmed the import, and that every line is money in.")
	}
	tx.Audit(About(id), "statement.confirmed", said)
	return hand(ctx, tx, file)
}

func errNotWaiting(file intake.File) error {
	return fault.Conflict("file_not_waiting", "This file is not waiting for that: {0}.", file.State)
}

func lock(ctx context.Context, tx *db.Tx, id int64) (bank ledger.BankAccount, file intake.File, err error) {
	if file, err = Get(ctx, tx, id); err != nil {
		return bank, file, err
	}
	if bank, err = ledgerdb.LockBankAccount(ctx, tx, file.BankAccount); err != nil {
		return bank, file, err
	}
	file, err = Get(ctx, tx, id)
	return bank, file, err
}

// hand gives a busy file to a job.
func hand(ctx context.Context, tx *db.Tx, file intake.File) error {
	if err := save(ctx, tx, file); err != nil {
		return err
	}
	return tx.Enqueue(ctx, jobargs.StatementFile{Institution: tx.Institution(), File: file.ID})
}

func check(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file intake.File, data []byte) (intake.File, error) {
	if file.State = intake.Checking; read.UnpackedSize(data) > checkAtOnceBytes {
		return file, hand(ctx, tx, file)
	}
	file, err := attempt(ctx, tx, bank, file, data, func(intake.Step) {})
	if err == nil && file.State == intake.Refused && !file.HasQuestion() {
		err = &fault.Error{Kind: fault.KindInvalid, Code: file.RefusalCode, Message: file.Refusal}
	}
	return file, err
}

var errRehearsed = errors.New("the import was only rehearsed")

// attempt takes a busy file to its next state. A preview is the import itself,
// undone, so that it cannot promise what the import would not do.
func attempt(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, file intake.File, data []byte, begin func(intake.Step)) (intake.File, error) {
	err := tx.Try(ctx, func(tx *db.Tx) (err error) {
		if file.Report, err = take(ctx, tx, bank, file, data, begin); err == nil && file.State == intake.Checking {
			return errRehearsed
		}
		return err
	})
	switch refusal, refused := fault.As(err); {
	case err == nil:
		return file, finish(ctx, tx, file)
	case errors.Is(err, errRehearsed):
		file.State, file.RefusalCode, file.Refusal = intake.Previewed, "", phrase.Message{}
	case refused:
		file.State, file.RefusalCode, file.Refusal, file.Report = intake.Refused, refusal.Code, refusal.Message, intake.Report{}
	default:
		return file, err
	}
	return file, save(ctx, tx, file)
}
