package evidencepages

import (
	"context"
	"strings"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/handlers/page"
	"bursar/handlers/prisonerpages"
	"bursar/views/evidenceview"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func confirmLastReceipt(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	numbering, err := prisonerdb.ReceiptNumbering(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	var (
		typed string
		none  bool
	)
	last := func() (int64, error) {
		if none == (typed != "") {
			return 0, fault.Invalid("invalid_receipt_number", "Either type the number, or tick that there is none.").On("last")
		}
		if none {
			return numbering.Last, nil
		}
		return prisoner.ParseReceiptNumber(typed)
	}
	return page.Form{
		Heading: ui.Heading{Title: "Say the last receipt on paper", Back: backToRecovery, Lead: phrase.Say("Look at the copies of every counter. New receipts go on after this number.")},
		Above:   evidenceview.ReceiptNumbering(numbering),
		Fields: ui.Fields{
			ui.CodeField("last", "Last receipt on paper", &typed).Optional().Focused(),
			ui.CheckField("none", "There is no later receipt on paper", &none),
		},
		Confirm: true, Rehearse: true, Submit: "Go on after this number",
		Summary: func(summary *ui.Summary) error {
			no, err := last()
			if err != nil {
				return err
			}
			summary.Facts = []ui.Fact{ui.Count("Receipts to enter again", no-numbering.Last), ui.Code("Next new receipt", prisoner.ReceiptNumber(no+1))}
			return nil
		},
		Run: func(string) (page.Done, error) {
			no, err := last()
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(evidenceview.RecoveryPath, "New receipts go on from {0}.", prisoner.ReceiptNumber(no+1)), prisonerdb.ConfirmLastReceipt(ctx, tx, no)
		},
	}, nil
}

func enterReceipt(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	numbering, err := prisonerdb.ReceiptNumbering(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	no := r.Int("no")
	if err := numbering.CheckUnused(no); err != nil {
		return page.Form{}, err
	}
	var (
		deposit prisonerdb.CashDeposit
		day     calendar.Day
	)
	return page.Form{
		Heading: ui.Heading{
			Name: phrase.Say("Enter receipt {0} again", prisoner.ReceiptNumber(no)), Back: backToRecovery,
			Lead: phrase.Say("Copy it from the paper. It goes on your own cash sheet of that day."),
		},
		Fields: ui.Fields{
			ui.CodeField("account", "Prisoner number", &deposit.Account).Focused(),
			ui.MoneyField("amount", "Amount", &deposit.Amount),
			ui.TextField("payer", "Handed in by", &deposit.Payer),
			ui.DayField("day", "Date on the receipt", &day),
			ui.TextField("memo", "Memo", &deposit.Memo).Optional(),
			prisonerview.OtherCashField(&deposit.OtherCash),
		},
		Confirm: true, Rehearse: true, Submit: "Enter the receipt again",
		Summary: func(summary *ui.Summary) error {
			account, err := ledgerdb.Prisoner(ctx, tx, deposit.Account)
			if err != nil {
				return err
			}
			summary.Facts = []ui.Fact{
				ui.Message("Account", account.Title()).Strong(), ui.Money("Amount", deposit.Amount).Strong(),
				ui.Text("Handed in by", deposit.Payer), ui.Day("Date on the receipt", day), ui.Text("Memo", deposit.Memo),
			}
			return prisonerpages.WarnOfNamesakes(ctx, tx, summary, account)
		},
		Run: func(string) (page.Done, error) {
			receipt, err := prisonerdb.ReenterReceipt(ctx, tx, no, day, deposit)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(evidenceview.RecoveryPath, "Receipt {0} is in the books again.", prisoner.ReceiptNumber(no)).Link("Cash sheet", prisonerview.CashSheetPath(receipt.Batch)), nil
		},
	}, nil
}

func voidReceipts(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	ticked, err := r.Ticked()
	if err != nil {
		return page.Form{}, err
	}
	numbers := make([]int64, len(ticked))
	for i, tick := range ticked {
		if numbers[i], err = prisoner.ParseReceiptNumber(tick); err != nil {
			return page.Form{}, err
		}
	}
	var reason string
	return page.Form{
		Heading: ui.Heading{Title: "Mark as void or unused", Back: backToRecovery, Lead: phrase.Say("Nobody is credited for these numbers, and they are not used again.")},
		Above:   ui.Facts(ui.Text("Cash receipts", strings.Join(db.Map(numbers, prisoner.ReceiptNumber), " "))),
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).MaxLength(ledger.MaxTextLength).Focused()},
		Submit:  "Mark as void or unused",
		Run: func(string) (page.Done, error) {
			return page.Success(evidenceview.RecoveryPath, "Marked as void or unused: {0|cash receipt|cash receipts}.", len(numbers)), prisonerdb.VoidLostReceipts(ctx, tx, numbers, reason)
		},
	}, nil
}
