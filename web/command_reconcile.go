package web

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

type reconcileCommand struct{}

func (reconcileCommand) Help() string {
	return `Works from the lines and balances that Bursar has; it does not call the bank. Exits with 1 while a discrepancy is open.

general ledger = bank balance + net in transit + difference`
}

type reconcileReport struct {
	BankAccounts []reconciledAccount `json:"bank_accounts"`
}

type reconciledAccount struct {
	Number            string       `json:"number"`
	GeneralLedger     money.Amount `json:"general_ledger"`
	BankBalance       money.Amount `json:"bank_balance"`
	NetInTransit      money.Amount `json:"net_in_transit"`
	Difference        money.Amount `json:"difference"`
	OpenDiscrepancies int          `json:"open_discrepancies"`
	Gross             money.Amount `json:"gross_difference"`
	BankBalanceOn     calendar.Day `json:"bank_balance_on"`
	Institution       string       `json:"institution"`
}

func (reconcileCommand) Run(ctx context.Context, a *app) error {
	a.working("Reconciling")
	return a.withBooks(ctx, func(books *db.DB) error {
		institutions, err := admindb.Institutions(ctx, books)
		if err != nil {
			return err
		}
		report, open := reconcileReport{BankAccounts: []reconciledAccount{}}, 0
		for _, institution := range institutions {
			actor := access.Operator(institution.ID)
			banks, err := db.Read(ctx, books, actor, func(tx *db.Tx) ([]ledger.BankAccount, error) { return ledgerdb.BankAccounts(ctx, tx) })
			if err != nil {
				return err
			}
			for _, bank := range banks {
				run, err := reconciledb.Run(ctx, books, actor, bank.ID)
				if err != nil {
					return err
				}
				open += run.OpenDiscrepancies
				report.BankAccounts = append(report.BankAccounts, reconciledAccount{
					Number: bank.Number, GeneralLedger: run.GeneralLedger, BankBalance: run.Figure.Balance, NetInTransit: run.NetInTransit,
					Difference: run.Difference, OpenDiscrepancies: run.OpenDiscrepancies, Gross: run.Gross, BankBalanceOn: run.Figure.Day,
					Institution: institution.Code,
				})
			}
		}
		if err := a.report(report, report.text()); err != nil || open == 0 {
			return err
		}
		return errBooksNotRight
	})
}

func (r reconcileReport) text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, "bank account\tgeneral ledger\tbank balance\tas of\tnet in transit\tdifference\topen discrepancies\t")
	for _, one := range r.BankAccounts {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%d\t\n", one.Number, one.GeneralLedger.Grouped(), one.BankBalance.Grouped(),
			one.BankBalanceOn, one.NetInTransit.Grouped(), one.Difference.Grouped(), one.OpenDiscrepancies)
	}
	_ = table.Flush() // into memory
	return strings.TrimRight(text.String(), "\n")
}
