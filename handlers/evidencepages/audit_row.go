package evidencepages

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/domain/bill"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// row is an audit record with what its subject is. That is looked up, because every posting
// writes a record, and a larger one would slow them all.
type row struct {
	evidencedb.AuditRecord
	transaction ledger.ListedTransaction
	business    billdb.Outline
	bankAccount string
}

func (r row) happened() phrase.Message {
	// A review's title already says what the transaction is.
	if t := r.transaction; !t.ID.IsZero() && !strings.HasPrefix(r.Action, "review.") {
		return phrase.Say("{0} of {1} ({2}): {3}", t.Kind, t.Amount, t.About.Title(), r.Message)
	}
	switch b := r.business; {
	case b.Title.IsZero():
		return r.Message
	case len(b.Bills) == 0 || slices.ContainsFunc(b.Bills, r.names):
		return phrase.Say("{0} of {1}: {2}", b.Title, b.Amount, r.Message)
	default:
		return phrase.Say("{0} of {1} ({2}): {3}", b.Title, b.Amount, billsName(b.Bills), r.Message)
	}
}

func (r row) names(number bill.Number) bool {
	return strings.Contains(r.Message.String(), string(number))
}

func billsName(numbers []bill.Number) phrase.Message {
	if len(numbers) == 1 {
		return phrase.Say("Bill {0}", numbers[0])
	}
	return phrase.Say("Bill {0} and {1} more", numbers[0], len(numbers)-1)
}

func describe(ctx context.Context, tx *db.Tx, records []evidencedb.AuditRecord) ([]row, error) {
	transactions, err := ledgerdb.ListedByID(ctx, tx, db.Map(records, transactionOf))
	if err != nil {
		return nil, err
	}
	businesses, err := billdb.Outlines(ctx, tx, db.Map(records, businessOf), db.Map(records, requestOf))
	if err != nil {
		return nil, err
	}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	numbers := map[db.Subject]string{}
	for _, bank := range banks {
		numbers[ledgerdb.AboutBankAccount(bank.ID)] = bank.Number
	}
	return db.Map(records, func(r evidencedb.AuditRecord) row {
		return row{r, transactions[transactionOf(r)], businesses[r.Subject], numbers[r.Subject]}
	}), err
}

// idOf is empty for a record about another kind of subject, so the three below are then zero.
func idOf(r evidencedb.AuditRecord, kind string) string {
	if id, is := strings.CutPrefix(string(r.Subject), kind+":"); is {
		return id
	}
	return ""
}

func transactionOf(r evidencedb.AuditRecord) ref.ID {
	id, _ := ref.Parse(idOf(r, "transaction"))
	return id
}

func businessOf(r evidencedb.AuditRecord) ref.ID {
	id, _ := ref.Parse(idOf(r, "bill_business"))
	return id
}

func requestOf(r evidencedb.AuditRecord) bill.RequestID {
	id, _ := strconv.ParseInt(idOf(r, "bill_request"), 10, 64)
	return bill.RequestID(id)
}
