package prisoner_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
)

var today = calendar.MustParse("2030-03-15")

// refusal names a refusal by its code and, if it has one, its field.
func refusal(err error) string {
	refused, ok := fault.As(err)
	switch {
	case err == nil:
		return ""
	case !ok:
		return "no refusal: " + err.Error()
	case refused.Field == "":
		return refused.Code
	}
	return refused.Code + " on " + refused.Field
}

func texts(messages []phrase.Message) (said []string) {
	for _, message := range messages {
		said = append(said, message.String())
	}
	return said
}

func facts(stated []phrase.Fact) (said []string) {
	for _, fact := range stated {
		said = append(said, string(fact.Label)+": "+fact.Value.String())
	}
	return said
}

// account is an active prisoner's, with the holds.
func account(personal, labour money.Amount, holds ...ledger.Hold) ledger.Account {
	return ledger.Account{
		ID: 1, Kind: ledger.Prisoner, Number: "1", Name: "示例一", Status: ledger.Active,
		Balances: ledger.Balances{Personal: personal, Labour: labour}, Holds: holds,
	}
}

func hold(reason ledger.HoldReason, held, wanted money.Amount) ledger.Hold {
	return ledger.Hold{HoldTerms: ledger.HoldTerms{Reason: reason}, Labour: held, Wanted: wanted}
}

func payee(account string) payout.Payee {
	return payout.Payee{Bank: "SCB", Account: account, Name: "示例" + account}
}

func batchOf(kind prisoner.BatchKind) prisoner.Batch {
	return prisoner.Batch{BatchTerms: prisoner.BatchTerms{Kind: kind, Title: "三月"}}
}

// line is a good one for the account, in the row of that number.
func line(account int, amount money.Amount) prisoner.BatchLine {
	return prisoner.BatchLine{No: account, RowPlace: prisoner.RowPlace{Row: account}, Account: ledger.AccountID(account), Number: strconv.Itoa(account), Amount: amount}
}

func labelled[T interface{ Label() phrase.Text }](t *testing.T, values ...T) {
	t.Helper()
	for _, value := range values {
		assert.NotEmpty(t, value.Label(), "%v", value)
	}
}

func TestEveryValueHasALabel(t *testing.T) {
	labelled(t, prisoner.BatchKinds...)
	labelled(t, prisoner.BatchStates...)
	labelled(t, prisoner.OrderKinds...)
	labelled(t, prisoner.RosterEffects...)
	labelled(t, prisoner.GoodLines, prisoner.BadLines, prisoner.LeftOutLines, prisoner.RejectedLines, prisoner.RepeatedLines, prisoner.ConfirmedLines)
	labelled(t, prisoner.CashInDrawer, prisoner.CashBanked, prisoner.CashShown, prisoner.CashEmpty, prisoner.CashLost)
	labelled(t, prisoner.OrderCollecting, prisoner.OrderCollected, prisoner.OrderPaid, prisoner.OrderEnded)
	labelled(t, prisoner.Release, prisoner.Death, prisoner.Transfer, prisoner.Remainder)
}
