package ledger

import (
	"cmp"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Reverse undoes a transaction, less its refunds, by a linked opposite one, and
// marks it reversed. What a credit caused is unwound first. A prisoner who has
// spent what is taken back gives what there is and owes the rest.
//
// Reversing creates no money. Where the original came from or went to the bank,
// either the bank has moved it back, or a house account stands in, or the bank
// never had it, as with cash that was not banked.
type Reverse struct {
	ID       ref.ID
	Original ref.ID
	// Against is the house account that stands in for the bank.
	Against AccountID
	// Returned is how much a statement line shows the bank to have moved back. If
	// that is short, the rest stays as it is.
	Returned money.Amount
	// Mistaken means that the statement line which it was posted for is something else, and is
	// left unexplained or booked afresh along with this.
	Mistaken bool
	Details
}

func (o Reverse) needs(n *Needs) {
	n.making(o.ID, o.Against)
	n.Transactions, n.Shortfall = append(n.Transactions, o.Original), true
	n.Undoing = append(n.Undoing, o.Original)
}

func (o Reverse) apply(b *Book) (Result, error) {
	undoing := undoing{id: o.ID, kind: KindReversal, original: o.Original, against: o.Against, mistaken: o.Mistaken, details: o.Details}
	if o.Returned != 0 {
		undoing.kind, undoing.amount, undoing.against = KindReturn, o.Returned, 0
	}
	return b.undo(undoing)
}

// Refund gives back part of a transfer, or of a provisional debit. Together,
// refunds never come to more than was paid.
type Refund struct {
	ID       ref.ID
	Original ref.ID
	Amount   money.Amount
	Details
}

func (o Refund) needs(n *Needs) {
	n.making(o.ID)
	n.Transactions, n.Shortfall = append(n.Transactions, o.Original), true
}

func (o Refund) apply(b *Book) (Result, error) {
	if err := o.Amount.CheckPositive(); err != nil {
		return Result{}, err
	}
	return b.undo(undoing{id: o.ID, kind: KindRefund, original: o.Original, amount: o.Amount, details: o.Details})
}

type undoing struct {
	id, original ref.ID
	kind         Kind
	amount       money.Amount // zero is all that is left
	against      AccountID
	mistaken     bool
	details      Details
}

func (b *Book) undo(u undoing) (Result, error) {
	original, err := b.transaction(u.original)
	if err != nil {
		return Result{}, err
	}
	asked := Transaction{
		ID: u.id, Kind: u.kind, Original: original.ID, Amount: u.amount, Details: u.details,
		From: cmp.Or(original.To, u.against), To: cmp.Or(original.From, u.against),
	}
	var unwound money.Amount
	result, err := b.once(asked, func(t *Transaction, from, to *Account) (err error) {
		t.Amount = cmp.Or(t.Amount, original.Amount-original.Refunded)
		if err := cmp.Or(original.mayUndo(t), b.mayStandIn(original, u.against)); err != nil {
			return err
		}
		if (from == nil || to == nil) && (!u.mistaken || original.Kind == KindPayout || original.Uncleared != 0) {
			if err := original.undoOutside(t); err != nil {
				return err
			}
		}
		if from != nil && from.Kind == Prisoner && t.Kind != KindRefund {
			if t.Paid, unwound, err = b.takeBackCredit(t, original, from); err != nil {
				return err
			}
		} else if from != nil {
			t.Paid = b.takeBack(original, from, t.Amount)
			if t.Paid.Total() < t.Amount && from.Kind != Prisoner {
				return from.insufficient(t.Paid.Total(), t.Amount)
			}
		}
		if to != nil {
			t.Got = b.outOfEndedHolds(to, b.giveBack(original, t))
			to.uncountFromMonth(original, t.Amount)
		}
		if err := b.settle(t, from, to); err != nil {
			return err
		}
		if err := b.markUndone(original, t); err != nil {
			return err
		}
		// A debt that is owed again is served by the money that has come since.
		if unwound > 0 {
			if err := b.collect(t, from, Parts{b.free(from, unwound)}, asGivenBack); err != nil {
				return err
			}
		}
		if to == nil {
			return nil
		}
		return b.collect(t, to, t.Got, asGivenBack)
	})
	if err != nil {
		return Result{}, err
	}
	result.Unwound = unwound
	return result, nil
}

// CheckReversible refuses a transaction that cannot be reversed as it stands.
func (t Transaction) CheckReversible() error {
	switch {
	case t.State == Reversed:
		return fault.Conflict("already_reversed", "This transaction has already been reversed.")
	case !t.Kind.Reversible():
		return fault.Invalid("not_reversible", "A transaction of the kind “{0}” cannot be reversed.", t.Kind)
	case t.State != Success:
		return fault.Invalid("not_reversible", "Only a transaction that succeeded can be reversed, and this one is “{0}”.", t.State)
	case t.Debt() > 0:
		return fault.Invalid("not_reversible", "This transaction left a debt, so it is corrected by an adjustment and not by a reversal.")
	case t.Refunded == t.Amount:
		return fault.Invalid("over_refund", "All of this transaction has already been refunded.")
	}
	return nil
}

func (t *Transaction) mayUndo(undo *Transaction) error {
	if err := t.CheckReversible(); err != nil {
		return err
	}
	if left := t.Amount - t.Refunded; undo.Amount < 0 || undo.Amount > left {
		return fault.Invalid("over_refund", "Only {0} of this transaction is left to give back.", left).On("amount")
	}
	if undo.Kind == KindReturn && t.From != 0 && t.To != 0 {
		return fault.Invalid("not_reversible", "The bank had no part in this transaction, so it cannot have returned it.")
	}
	return nil
}

func (b *Book) mayStandIn(original *Transaction, against AccountID) error {
	if against == 0 || original.From != 0 && original.To != 0 {
		return nil
	}
	// Each credit in suspense is somebody's, so it can take money and never give any.
	if kind := b.accounts[against].Kind; kind == Prisoner || kind == Suspense && original.From != 0 || against == original.Account {
		return fault.Invalid("invalid_house_account", "Choose another house account to bear this.").On("against")
	}
	return nil
}

// undoOutside allows money to come from, or go to, the outside only if the bank
// has moved it back or never had it.
func (t *Transaction) undoOutside(undo *Transaction) error {
	switch {
	case undo.Kind == KindReturn && t.Uncleared != 0:
		return fault.Conflict("not_cleared", "The statement does not show the transaction itself yet, so this is not its return.")
	case undo.Kind == KindReturn:
	case t.Kind == KindPayout || t.Uncleared.Abs() < undo.Amount:
		return fault.Invalid("needs_house_account", "This money went through the bank. Name the house account that bears the reversal.").On("against")
	case t.Uncleared > 0:
		t.Uncleared -= undo.Amount
	default:
		t.Uncleared += undo.Amount
	}
	return nil
}

// takeBack takes from where the original put the money, as far as it is still
// there, and then from any free money.
func (b *Book) takeBack(original *Transaction, from *Account, amount money.Amount) Parts {
	if from.Kind != Prisoner {
		return Parts{b.free(from, amount)}
	}
	var taken Parts
	rest := *from
	for _, put := range original.Got.last(original.Refunded, amount) {
		if put.Hold.IsZero() {
			put.Personal, put.Labour = min(put.Personal, rest.Personal), min(put.Labour, rest.Labour)
			rest.Personal, rest.Labour = rest.Personal-put.Personal, rest.Labour-put.Labour
		} else if hold := from.Hold(put.Hold); hold != nil {
			put = hold.part(put.Total())
		}
		taken = append(taken, put)
	}
	if more := b.free(&rest, amount-taken.Total()); more.Total() > 0 {
		taken = append(taken, more)
	}
	return taken
}

// giveBack returns where the undoing puts the money: where it came from.
func (b *Book) giveBack(original, undo *Transaction) Parts {
	if original.From == 0 {
		return personal(undo.Amount)
	}
	parts := original.Paid.last(original.Refunded, undo.Amount)
	if undo.Kind == KindReturn && b.Terms.Settings.ReturnToPersonal {
		// Money that was frozen goes back to its hold all the same.
		for i, part := range parts {
			if part.Hold.IsZero() {
				parts[i] = Part{Personal: part.Total()}
			}
		}
	}
	return parts
}

func (b *Book) markUndone(original, undo *Transaction) error {
	why := phrase.Say("{0} {1} of {2}", undo.Kind, undo.ID.Short(), undo.Amount)
	if undo.Kind != KindRefund {
		return b.advance(original, Reversed, why)
	}
	original.Refunded, original.UpdatedAt = original.Refunded+undo.Amount, b.Terms.Now
	b.audit(original, string(original.Kind)+".refunded", why)
	return nil
}
