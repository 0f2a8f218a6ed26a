package reconcile

import (
	"strconv"

	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

var errMoved = fault.Conflict("stale", "The books or the bank’s balance have moved since this was found. Reconcile again first.")

// Case is a discrepancy with all that its remedies work on.
type Case struct {
	discrepancy.Discrepancy
	Bank ledger.BankAccount
	IDs  match.IDs
	// Unseen is the payout that statements lack.
	Unseen match.Payout
	// Books, Prisoner and LeftOver are needed for what is left of the difference.
	Books    Books
	Prisoner ledger.AccountID
	LeftOver money.Amount
	// Awaited is the sheet or the expected receipt that is overdue, and Cash the sheet's receipts.
	Awaited ref.ID
	Cash    []prisoner.CashReceipt
	// Box is the cash box whose count differs.
	Box ledger.Account
	// Outstanding is the cash that may be what the box lacks.
	Outstanding []prisoner.Outstanding
	// OfGroup means that what came back short was the payment for a group of prisoners.
	OfGroup bool
}

// Decide returns the step that carries out a checked choice. account is the one
// that the choice names, if any. Charge has no step here, since it is a match.
func (c Case) Decide(choice Choice, account ledger.Account) (step match.Step, err error) {
	if account.ID == 0 && len(choice.Remedy.Houses()) > 0 {
		return step, fault.Invalid("required", "Say which account takes this.").On("house")
	}
	if account.ID != 0 && account.BankAccount != c.Bank.ID {
		return step, fault.Invalid("other_bank_account", "Account {0} is held at another bank account.", account.Number).On("account")
	}
	// A discrepancy that comes back is another case, so its id alone will not do.
	id := c.IDs("remedy", c.Bank.Number, string(c.Kind), c.Cause, strconv.FormatInt(c.OpenedAt.UnixMicro(), 10), strconv.Itoa(c.Version))
	details := ledger.Details{Memo: choice.Reason}

	switch choice.Remedy {
	case MakeGood:
		step.Orders = append(step.Orders, ledger.Transfer{ID: id, Kind: ledger.KindAdjustment, From: account.ID, To: c.Account, Amount: -c.Amount, Details: details})
	case NeverPaid:
		if c.Unseen.CameBack() {
			return step, match.ErrTakenBack
		}
		step.Orders = c.neverPaid(details)
	case TakeSync, WriteOff:
		if c.LeftOver != c.Unbooked || choice.Remedy == TakeSync && !c.Books.Fresh() {
			return step, errMoved
		}
		order := adjust(id, account, -c.LeftOver, details)
		if choice.Remedy == TakeSync {
			sync := Sync(c.Bank, c.Books.Figure, c.Prisoner, c.LeftOver, c.IDs)
			sync.Owe = c.Kind == discrepancy.SyncShortfall
			order = sync
		}
		step.Orders = append(step.Orders, order)
	case BearLoss:
		step.Orders, err = c.bearLoss(id, account, details)
	case BookCount:
		step.Orders, err = c.bookCount(id, choice, account, details)
	case GiveUp:
		if c.Awaited.IsZero() {
			err = errMoved
		}
	case Accept:
		if c.OfGroup {
			err = fault.Invalid("group_short", "This is the money of a whole group, and none of them gets theirs back until it is complete. Make it good from a house account.").On("remedy")
		}
	case Charge:
	}
	return step, err
}

// neverPaid gives the money back to the account that paid or, if the payout has been
// reversed already, to the house account that bore that.
func (c Case) neverPaid(details ledger.Details) []ledger.Order {
	clearing := ledger.Clear{Transaction: c.Transaction, Amount: c.Amount, Why: phrase.Say("The bank has confirmed that it never paid this.")}
	for _, loss := range c.Unseen.Losses {
		if loss.OwnDebit {
			return []ledger.Order{clearing, loss.Repay(loss.Amount, details)}
		}
	}
	return []ledger.Order{clearing, ledger.Reverse{ID: match.RepaymentID(c.IDs, c.Transaction), Original: c.Transaction, Returned: -c.Amount, Details: details}}
}

// adjust returns the order that books an amount, with the bank's sign, to an account.
func adjust(id ref.ID, account ledger.Account, amount money.Amount, details ledger.Details) ledger.Order {
	if amount > 0 {
		return ledger.Credit{ID: id, Kind: ledger.KindAdjustment, Account: account.ID, Amount: amount, Details: details}
	}
	return ledger.Debit{ID: id, Kind: ledger.KindAdjustment, Account: account.ID, Amount: -amount, Owe: true, Details: details}
}
