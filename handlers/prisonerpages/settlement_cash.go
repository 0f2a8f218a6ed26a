package prisonerpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// cashFields ask what a released prisoner gets in cash. Whoever takes it all in cash needs no payee.
func cashFields(terms *prisoner.SettlementTerms, left prisoner.Unclaimed, payee ui.Fields) (fields ui.Fields) {
	leaving := terms.Kind == prisoner.Release
	if !leaving && (terms.Kind != prisoner.Remainder || left.Departure().Kind != prisoner.Release) {
		return nil
	}
	if payable := prisoner.FiguresOf(left.Account).Payable(); payable > 0 && !terms.Unclaimed {
		fields = append(fields, ui.MoneyField("cash", "Part in cash", &terms.Cash).Optional().Hint("Up to {0}. The rest goes to the payee.", payable))
		for _, field := range payee {
			field.Optional()
		}
	}
	if leaving || left.TravelOwed() > 0 {
		fields = append(fields, ui.MoneyField("travel", "Travel allowance", &terms.Travel).Optional().Hint("Paid in cash, from the institution’s money."))
	}
	if had := left.TravelHad(); leaving && had > 0 {
		fields = append(fields, ui.CheckField("further_travel", "A further travel allowance is due", &terms.FurtherTravel).
			Hint("The prisoner has had {0}. Tick this only if that was for another journey, or too little.", had))
	}
	if earlier := left.Outstanding(); !leaving && earlier.Amount > 0 {
		fields = append(fields, ui.CheckField("not_handed", "The earlier cash was not handed over", &terms.NotHanded).
			Hint("Needed unless all {0} is offered in cash again.", earlier.Amount))
	}
	return fields
}

// carryCashDue offers again the cash that awaits a signature, since the new settlement takes the old one's place.
func carryCashDue(ctx context.Context, tx *db.Tx, terms *prisoner.SettlementTerms, account ledger.Account) error {
	due, err := cashDueTo(ctx, tx, account)
	if terms.Travel = due.Travel; !terms.Unclaimed {
		terms.Cash = min(due.Cash, prisoner.FiguresOf(account).Payable())
	}
	return err
}

func handOverCash(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, r.Param("number"))
	if err != nil {
		return page.Form{}, err
	}
	// Run refuses where nothing is due, so that a double click still gets its first answer.
	due, err := prisonerdb.CashDueTo(ctx, tx, account)
	above := ui.InlineFacts(prisonerview.CashParts(due.Settlement)...)
	if refusal, refused := fault.As(err); refused {
		above = ui.Notice{Tone: ui.Warn, Title: refusal.Message}
	} else if err != nil {
		return page.Form{}, err
	}
	var signed bool
	paper := prisonerview.AccountPath(account, "settlement")
	return page.Form{
		Heading: ui.Heading{
			Title: "Hand over the cash", Lead: phrase.Say("Have the settlement statement signed, record it here, and then count out the cash."),
			Back: ui.Action{Label: "Settlement statement", Href: paper},
		},
		Above:   templ.Join(prisonerview.AccountHeader(account), above),
		Fields:  ui.Fields{ui.CheckField("signed", "The prisoner has signed for the cash", &signed)},
		Confirm: true, Rehearse: true, Submit: "Record the handover",
		Summary: func(summary *ui.Summary) error {
			summary.Facts = append(summary.Facts, prisonerview.CashParts(due.Settlement)...)
			differs, err := prisonerdb.Miscounts(ctx, tx, due.CashFrom)
			if len(differs) > 0 {
				summary.Warnings = append(summary.Warnings,
					phrase.Say("{0} If this cash has been handed over already, only record it.", differs[0].Summary))
			}
			return err
		},
		Run: func(string) (page.Done, error) {
			return page.Success(paper, "The handover of {0} is recorded.", due.InCash()).About(ledgerdb.AboutAccount(account.ID)),
				prisonerdb.HandOverCash(ctx, tx, account.ID, signed)
		},
	}, nil
}

// cashDueTo returns the cash that awaits the prisoner, which is zero if none does.
func cashDueTo(ctx context.Context, tx *db.Tx, account ledger.Account) (prisoner.CashDue, error) {
	if account.Status != ledger.Closed {
		return prisoner.CashDue{}, nil
	}
	due, err := prisonerdb.CashDueTo(ctx, tx, account)
	if _, refused := fault.As(err); refused {
		return prisoner.CashDue{}, nil
	}
	return due, err
}

func addCashDueToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	due, err := prisonerdb.CashDue(ctx, tx)
	task := ui.Task{What: phrase.Say("Cash that awaits a signature"), Count: len(due), Href: prisonerview.CashBookPath}
	for _, one := range due {
		task.Amount += one.InCash()
	}
	work.Await(tx.Actor, access.TakeCash, task)
	return err
}
