package prisonerview

import (
	"cmp"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/views/ui"
)

// TransactionPath is the address of a transaction's page, or of one under it.
func TransactionPath(id ref.ID, under ...any) string {
	return ui.Path("/transactions", append([]any{id}, under...)...)
}

// TransactionLink names a transaction by its short id and leads to it. It is empty for the zero id.
func TransactionLink(label phrase.Text, id ref.ID) ui.Fact {
	if id.IsZero() {
		return ui.Code(label, "")
	}
	return ui.Code(label, id.Short()).Link(TransactionPath(id))
}

var transactionTones = map[ledger.State]ui.Tone{
	ledger.Created: ui.Info, ledger.Pending: ui.Info, ledger.BankSubmitted: ui.Info,
	ledger.Timeout: ui.Warn, ledger.Success: ui.Good, ledger.Failed: ui.Bad, ledger.Reversed: ui.Plain,
}

// TransactionState is a transaction's badge.
func TransactionState(t ledger.Transaction) ui.Fact {
	if t.PaidAfterAll {
		return ui.State("State", "Paid after all", ui.Warn)
	}
	return ui.State("State", t.State.Label(), transactionTones[t.State])
}

// HoldCause says why money was frozen.
func HoldCause(hold ledger.HoldCause) phrase.Message {
	return phrase.Say("{0} {1}", hold.Reason, hold.Reference)
}

// details puts the other party and the memo in one cell, and exports them apart.
func details(t ledger.ListedTransaction) []ui.Fact {
	cell := ui.Text("Particulars", cmp.Or(t.Party, t.Memo, t.Reference))
	if t.Hold.Reason != "" {
		cell = ui.Message("Particulars", HoldCause(t.Hold)).Note(phrase.Literal(t.Memo))
	} else if t.Party != "" {
		cell = cell.Note(phrase.Literal(t.Memo))
	}
	return []ui.Fact{cell, ui.Text("Memo", t.Memo).ExportOnly(), ui.Text("Reference", t.Reference).ExportOnly()}
}

// TransactionColumns says which optional parts a table of transactions has.
type TransactionColumns struct {
	Account bool // pointless where all are of one account
	Total   bool // meaningless across kinds
}

// Transactions lists transactions.
func Transactions(shown TransactionColumns) ui.Table[ledger.ListedTransaction] {
	return ui.Table[ledger.ListedTransaction]{
		Title: "Transactions",
		Empty: "No transaction matches. Try other days, or clear the filters.",
		Columns: func(t ledger.ListedTransaction) []ui.Fact {
			amount := ui.Money("Amount", t.Amount).Strong()
			if shown.Total {
				amount = amount.Total()
			}
			cells := []ui.Fact{
				ui.Day("Accounting day", t.Day),
				TransactionLink("Transaction", t.ID),
				ui.Label("Kind", t.Kind.Label()),
				AccountLink("Account", t.About).If(shown.Account),
			}
			return append(append(cells, details(t)...),
				ui.Who("Entered by", t.Maker).ExportOnly(), ui.Who("Approved by", t.Approver).ExportOnly(),
				ui.Time("Entered at", t.CreatedAt).ExportOnly(),
				TransactionState(t.Transaction), amount)
		},
	}
}

// Ledger lists one account's entries.
func Ledger(account ledger.Account) ui.Table[ledger.ListedEntry] {
	prisoner := account.Kind == ledger.Prisoner
	return ui.Table[ledger.ListedEntry]{
		Title: "Ledger",
		Empty: "Nothing was posted on these days.",
		Columns: func(e ledger.ListedEntry) []ui.Fact {
			day := ui.Day("Accounting day", e.Day)
			if e.ValueDay != e.Day {
				day = day.Note(phrase.Say("value {0}", e.ValueDay))
			}
			cells := []ui.Fact{
				day, ui.Day("Value date", e.ValueDay).ExportOnly(), TransactionLink("Transaction", e.Transaction).ExportOnly(),
				ui.Message("Kind", EntryStep(e)).Link(TransactionPath(e.Transaction)),
				ui.Message("Account", e.Of.About.Title()).Link(AccountPath(e.Of.About)).If(!prisoner),
			}
			return append(append(cells, details(e.Of)...),
				ui.Money("Change in personal", e.Personal).BlankZero().Total().If(prisoner),
				ui.Money("Change in labour", e.Labour).BlankZero().Total().If(prisoner),
				ui.Money("Change in frozen", e.Frozen).BlankZero().Total().If(prisoner),
				ui.Money("Money in", max(e.Book, 0)).BlankZero().Total().If(!prisoner),
				ui.Money("Money out", max(-e.Book, 0)).BlankZero().Total().If(!prisoner),
				ui.Money("In transit", e.InTransit).BlankZero().Total(),
				ui.Money("Book balance", e.BookAfter).Strong())
		},
	}
}

// EntryStep tells apart the entries of a payout, which posts once as it starts and once as it ends.
func EntryStep(e ledger.ListedEntry) phrase.Message {
	switch {
	case e.InTransit > 0:
		return phrase.Say("{0}: set aside", e.Of.Kind)
	case e.InTransit < 0 && e.Book > 0:
		return phrase.Say("{0}: given back", e.Of.Kind)
	case e.InTransit < 0:
		return phrase.Say("{0}: paid by the bank", e.Of.Kind)
	default:
		return phrase.Say(e.Of.Kind.Label())
	}
}

var postings = ui.Table[ledger.ListedEntry]{
	Title: "What it posted",
	Empty: "It has posted nothing.",
	Columns: func(e ledger.ListedEntry) []ui.Fact {
		var personal, house money.Amount // a house account keeps all its money in the first part
		if e.In.Kind == ledger.Prisoner {
			personal = e.Personal
		} else {
			house = e.Personal
		}
		return []ui.Fact{
			ui.Day("Accounting day", e.Day),
			AccountLink("Account", e.In),
			ui.Message("Kind", EntryStep(e)),
			ui.Money("Change in personal", personal).BlankZero(),
			ui.Money("Change in labour", e.Labour).BlankZero(),
			ui.Money("Change in frozen", e.Frozen).BlankZero(),
			ui.Money("House account", house).BlankZero(),
			ui.Money("In transit", e.InTransit).BlankZero(),
			ui.Money("Book balance after", e.BookAfter),
		}
	},
}

// KindSums are the totals of a list of transactions.
func KindSums(sums []ledger.KindSum) []ui.Fact {
	tiles := make([]ui.Fact, len(sums))
	for i, sum := range sums {
		tiles[i] = ui.Money(sum.Kind.Label(), sum.Amount).Note(phrase.Say("{0|transaction|transactions}", sum.Count))
	}
	return tiles
}
