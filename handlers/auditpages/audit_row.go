package auditpages

import (
	"context"
	"strings"

	"bursar/db"
	"bursar/db/auditdb"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// row is an audit record with what its subject is. That is looked up, because every posting
// writes a record, and a larger one would slow them all.
type row struct {
	auditdb.Record
	transaction ledger.ListedTransaction
	bankAccount string
}

func (r row) happened() phrase.Message {
	if t := r.transaction; !t.ID.IsZero() {
		return phrase.Say("{0} of {1} ({2}): {3}", t.Kind, t.Amount, t.About.Title(), r.Message)
	}
	return r.Message
}

func describe(ctx context.Context, tx *db.Tx, records []auditdb.Record) ([]row, error) {
	transactions, err := ledgerdb.ListedByID(ctx, tx, db.Map(records, transactionOf))
	if err != nil {
		return nil, err
	}
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	numbers := map[db.Subject]string{}
	for _, bank := range banks {
		numbers[ledgerdb.AboutBankAccount(bank.ID)] = bank.Number
	}
	return db.Map(records, func(r auditdb.Record) row { return row{r, transactions[transactionOf(r)], numbers[r.Subject]} }), err
}

// transactionOf is zero for a record about anything else.
func transactionOf(r auditdb.Record) (id ref.ID) {
	if digits, is := strings.CutPrefix(string(r.Subject), "transaction:"); is {
		id, _ = ref.Parse(digits)
	}
	return id
}
