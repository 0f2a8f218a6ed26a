package reconcileview

import (
	"slices"
	"strconv"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// WaitingCredit is a credit in suspense with what it may be.
type WaitingCredit struct {
	match.SuspenseCredit
	Suggestions []match.Candidate
}

// Suspense is the table of credits in suspense.
func Suspense(today calendar.Day, tickable bool) ui.Table[WaitingCredit] {
	return ui.Table[WaitingCredit]{
		Title: "Suspense", Empty: "No credit in suspense matches. One appears here when Bursar cannot tell whose it is.",
		Tick: func(w WaitingCredit) string {
			if !tickable || !w.Review.IsZero() || w.Line.Broken {
				return ""
			}
			return strconv.FormatInt(w.Line.ID, 10)
		},
		Columns: func(w WaitingCredit) []ui.Fact {
			next := ui.Custom("Suggestions", rankedCandidates(w.Suggestions, 1))
			if !w.Review.IsZero() {
				next = ui.Custom("Suggestions", ui.State("State", "Awaiting review", ui.Info).Link(ui.Path("/reviews", w.Review)))
			}
			booked := ui.Day("Booking date", w.Line.BookedOn).Link(LinePath(w.Line.ID))
			if days := int(today - w.Line.BookedOn); days > 0 {
				booked = booked.Note(phrase.Say("{0|day|days} ago", days))
			}
			return []ui.Fact{
				booked, party(w.Line.Line), ui.Code("Other party’s account", w.Line.Account).ExportOnly(), ui.Text("Memo", w.Line.Memo).Note(w.Reason),
				ui.Message("Why it went to suspense", w.Reason).ExportOnly(), next, ui.Money("Amount", w.Amount).Total(),
			}
		},
	}
}

// byWing splits slips, which come ordered by wing.
func byWing(slips []match.DepositSlip) (wings [][]match.DepositSlip) {
	for i, slip := range slips {
		if i == 0 || slip.Wing != slips[i-1].Wing {
			wings = append(wings, nil)
		}
		wings[len(wings)-1] = append(wings[len(wings)-1], slip)
	}
	slices.SortFunc(wings, func(a, b []match.DepositSlip) int { return ledger.CompareWings(a[0].Wing, b[0].Wing) })
	return wings
}

func wingHead(slips []match.DepositSlip) ui.Letterhead {
	return ui.Letterhead{Title: phrase.Say("Deposit slips"), Facts: []ui.Fact{ui.Text("Wing", slips[0].Wing), ui.Count("Number of slips", len(slips))}}
}

func slipFacts(s match.DepositSlip) []ui.Fact {
	return []ui.Fact{
		ui.Money("Amount", s.Amount).Strong(), ui.Text("Payer", s.Payer), ui.Day("Paid in on", s.PaidOn), ui.Day("Credited on", s.PostedOn),
		ui.Code("Transaction", s.Transaction.Short()),
	}
}
