package web

import (
	"context"
	"fmt"
	"strings"

	"bursar/db"
	"bursar/db/billbusinessdb"
	"bursar/db/institutiondb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
)

type verifyCommand struct{}

func (verifyCommand) Help() string {
	return `Reads every institution's books and changes nothing, so it can run beside a server. Exits with 1 on a fault.`
}

type verifyReport struct {
	OK           bool          `json:"ok"`
	Faults       []verifyFault `json:"faults"`
	Accounts     int64         `json:"accounts"`
	Transactions int64         `json:"transactions"`
	Entries      int64         `json:"entries"`
}

type verifyFault struct {
	Institution string `json:"institution"`
	Account     string `json:"account"`
	Message     string `json:"message"`
}

func (verifyCommand) Run(ctx context.Context, a *app) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		institutions, err := institutiondb.List(ctx, books)
		if err != nil {
			return err
		}
		report := verifyReport{Faults: []verifyFault{}}
		for _, institution := range institutions {
			a.progress("Verifying %s %s ...", institution.Code, institution.Name)
			err := books.Read(ctx, access.Operator(institution.ID), func(tx *db.Tx) error {
				if err := report.addBills(ctx, tx, institution.Code); err != nil {
					return err
				}
				return report.addLedger(ctx, tx, institution.Code)
			})
			if err != nil {
				return err
			}
		}
		report.OK = len(report.Faults) == 0
		if err := a.report(report, report.text()); err != nil || report.OK {
			return err
		}
		return errBooksNotRight
	})
}

func (r *verifyReport) addLedger(ctx context.Context, tx *db.Tx, institution string) error {
	found, err := ledgerdb.Verify(ctx, tx)
	r.Accounts, r.Transactions, r.Entries = r.Accounts+found.Accounts, r.Transactions+found.Transactions, r.Entries+found.Entries
	for _, fault := range found.Faults {
		r.Faults = append(r.Faults, verifyFault{Institution: institution, Account: fault.Account, Message: fault.Message.String()})
	}
	return err
}

func (r *verifyReport) text() string {
	var text strings.Builder
	for _, fault := range r.Faults {
		fmt.Fprintf(&text, "%s: %s\n", strings.TrimSpace(fault.Institution+" "+fault.Account), fault.Message)
	}
	fmt.Fprintf(&text, "Checked %s, %s and %s: %s.", counted(r.Accounts, "account", "accounts"),
		counted(r.Transactions, "transaction", "transactions"), counted(r.Entries, "entry", "entries"),
		counted(int64(len(r.Faults)), "fault", "faults"))
	return text.String()
}

func (r *verifyReport) addBills(ctx context.Context, tx *db.Tx, institution string) error {
	faults, err := billbusinessdb.Verify(ctx, tx)
	for _, fault := range faults {
		r.Faults = append(r.Faults, verifyFault{Institution: institution, Message: fault.String()})
	}
	return err
}
