package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
)

func TestTheRegisterRefusesWhatCannotHaveHappened(t *testing.T) {
	r := newSettlementRig(t)
	ctx := t.Context()
	refusal := func(work func(*db.Tx) error) string { return fault.Code(r.DB.Write(ctx, r.Clerk, work)) }
	admit := func(numbers ...string) string {
		return refusal(func(tx *db.Tx) error {
			_, err := prisonerdb.Admit(ctx, tx, r.Bank.ID, db.Map(numbers, func(number string) prisoner.Prisoner {
				return prisoner.Prisoner{Number: number, Name: "示例"}
			})...)
			return err
		})
	}
	require.Equal(t, "lost_zeros", admit("01"))
	require.Equal(t, "lost_zeros", admit("a7", "A7"))
	require.Equal(t, "invalid_number", admit(".."))
	require.Empty(t, admit("2"))

	second := r.Account("2").ID
	require.Equal(t, "invalid_day", refusal(func(tx *db.Tx) error {
		_, err := prisonerdb.RequestSettlement(ctx, tx, "early", prisoner.SettlementTerms{Account: second, Kind: prisoner.Release, Day: tx.Day - 1, Reference: "示例"})
		return err
	}))

	r.settle(prisoner.SettlementTerms{Kind: prisoner.Death})
	require.Equal(t, "prisoner_died", refusal(func(tx *db.Tx) error { return prisonerdb.Readmit(ctx, tx, r.id, prisoner.Prisoner{}) }))
	_, err := r.Post(ledger.Freeze{ID: dbtest.NewID(), Account: r.id, Amount: money.Yuan, Take: ledger.TakeLater, Terms: ledger.HoldTerms{Reason: ledger.HoldOpening}})
	require.Equal(t, "account_closed", fault.Code(err))
}

func TestARosterAndAnOpeningHoldNumbersToTheFormsRule(t *testing.T) {
	r := newSettlementRig(t)
	for number, code := range map[string]string{"01": "lost_zeros", "..": "invalid_number"} {
		require.Equal(t, "bad_rows", fault.Code(r.DB.Write(t.Context(), r.Clerk, func(tx *db.Tx) error {
			_, err := prisonerdb.ImportRoster(t.Context(), tx, prisonerdb.RosterFile{BankAccount: r.Bank.ID, Data: []byte("编号,姓名\n" + number + ",示例\n")}, "")
			return err
		})), number)
		require.Equal(t, code, fault.Code(r.DB.Write(t.Context(), r.System, func(tx *db.Tx) error {
			_, err := ledgerdb.OpenAccounts(t.Context(), tx, ledgerdb.NewAccount{BankAccount: r.Bank.ID, Number: number, Name: "示例"})
			return err
		})), number)
	}
}
