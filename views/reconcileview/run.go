package reconcileview

import (
	"cmp"
	"slices"
	"strconv"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// The addresses of the pages.
const (
	OverviewPath = "/reconciliation"
	RunsPath     = "/reconciliation/runs"
	QueuePath    = "/discrepancies"
	ReceiptsPath = "/receipts"
)

// Standing is a bank account with one of its runs, which is zero if it has had none.
type Standing struct {
	Bank ledger.BankAccount
	Run  reconcile.Run
	// Overdue means that the bank's figure is too old.
	Overdue bool
}

func outcome(run reconcile.Run) ui.Fact {
	switch {
	case run.ID == 0:
		return ui.State("Outcome", "Not yet reconciled", ui.Plain)
	case run.Clean():
		return ui.State("Outcome", "Reconciles", ui.Good)
	case run.Gross == 0:
		return ui.State("Outcome", "Reconciles, with open items", ui.Warn)
	default:
		return ui.State("Outcome", "Differs", ui.Bad)
	}
}

// equation returns the terms of a run's equation.
func equation(run reconcile.Run) []ui.Fact {
	asOf := phrase.Message{}
	if run.ID != 0 {
		asOf = phrase.Literal(run.Figure.Day.String())
	}
	difference := ui.Money("Difference", run.Difference).Strong().Flag(run.Gross != 0, ui.Bad)
	if run.Gross != run.Difference.Abs() {
		difference = difference.Note(phrase.Say("{0} gross", run.Gross))
	}
	return []ui.Fact{
		ui.Money("General ledger", run.GeneralLedger), ui.Money("Bank balance", run.Figure.Balance).Note(asOf),
		ui.Money("Net in transit", run.NetInTransit), difference,
	}
}

// Standings is a table of runs.
var Standings = ui.Table[Standing]{
	Title: "Reconciliation",
	Empty: "There is no reconciliation to show. Each bank account has its own.",
	Columns: func(s Standing) []ui.Fact {
		bank, when := ui.Code("Bank account", s.Bank.Number), ui.Time("Reconciled at", s.Run.CheckedAt)
		if s.Run.ID != 0 {
			bank = bank.Link(ui.Path(RunsPath, s.Run.ID))
		}
		if s.Run.Repeats > 0 {
			when = when.Note(phrase.Say("{0} runs with this outcome", s.Run.Repeats+1))
		}
		terms := equation(s.Run)
		terms[1] = terms[1].Flag(s.Overdue, ui.Warn)
		facts := append([]ui.Fact{bank, outcome(s.Run)}, terms...)
		return append(facts,
			ui.Money("Gross difference", s.Run.Gross).ExportOnly(), ui.Day("Bank balance as of", s.Run.Figure.Day).ExportOnly(),
			ui.Count("Open discrepancies", s.Run.OpenDiscrepancies).Link(ui.Href(QueuePath, "bank_account", s.Bank.Number)), when)
	},
}

// OverdueNotice says that a bank account's figure is too old to mean much.
func (s Standing) OverdueNotice() ui.Notice {
	bank, since := s.Bank, max(s.Run.Figure.Day, s.Bank.OpeningDate)
	return ui.Say(ui.Warn, "The statement of {0} is overdue: the bank’s last balance is that of {1}.", bank.Number, since)
}

// RunHeading is the top of a run's page.
func RunHeading(s Standing) ui.Heading {
	return ui.Heading{
		Name: phrase.Say("Reconciliation of {0} on {1}", s.Bank.Number, s.Run.Day), State: outcome(s.Run),
		Back:    ui.Action{Label: "Reconciliation", Href: OverviewPath},
		Actions: []ui.Action{{Label: "All runs", Href: ui.Href(RunsPath, "bank_account", s.Bank.Number)}},
	}
}

// step is a row on the way from the bank's balance to ours.
type step struct {
	what   phrase.Text
	count  int
	amount money.Amount
	total  bool
}

var steps = ui.Table[step]{Title: "From the bank’s balance to ours", Columns: func(s step) []ui.Fact {
	facts := []ui.Fact{ui.Label("Step", s.what), ui.Count("Number of items", s.count).BlankZero(), ui.Money("Amount", s.amount)}
	if s.total {
		facts[0], facts[2] = facts[0].Strong(), facts[2].Strong()
	}
	return facts
}}

var items = ui.Table[reconcile.Item]{Title: "Reconciling items", Columns: func(item reconcile.Item) []ui.Fact {
	what := ui.Message("Record", item.What)
	switch {
	case !item.Transaction.IsZero():
		what = what.Link(prisonerview.TransactionPath(item.Transaction))
	case item.Discrepancy != 0:
		what = ui.Message("Record", phrase.Say("Discrepancy {0}: {1}", item.Discrepancy, item.What)).Link(Path(item.Discrepancy))
	case item.Line != 0:
		what = what.Link(LinePath(item.Line))
	case !item.Receipt.IsZero():
		what = what.Link(ui.Path(ReceiptsPath, item.Receipt))
	}
	// A plain "Day" reads as the day on which the money moved.
	day := ui.Day("Day", item.Day)
	switch {
	case slices.Contains(reconcile.DifferenceGroups, item.Group):
		day = ui.Day("Found on", item.Day)
	case item.Group == reconcile.StillExpected:
		day = ui.Day("Expected by", item.Day)
	}
	return []ui.Fact{day, what, ui.Text("Other party", item.Party), ui.Money("Amount", item.Amount).Total()}
}}

// Paper is the bank reconciliation statement, which leads from the bank's balance to ours item by item.
func Paper(s Standing) ui.Document {
	run := s.Run
	way := []step{{what: "Bank balance", amount: run.Figure.Balance, total: true}}
	var details []ui.Section
	// A group's name says whether it is added or taken off, so its amounts have no minus as well.
	sign := func(group reconcile.Group) money.Amount {
		return money.Amount(cmp.Or(cmp.Compare(run.Total(group), 0), 1))
	}
	list := func(group reconcile.Group) {
		if listed := slices.Clone(run.In(group)); len(listed) > 0 {
			for i := range listed {
				listed[i].Amount *= sign(group)
			}
			details = append(details, ui.Section{Title: group.Label(), Grid: items.Of(listed)})
		}
	}
	walk := func(groups []reconcile.Group, ends ...step) {
		for _, group := range groups {
			way = append(way, step{what: group.Label(), count: len(run.In(group)), amount: sign(group) * run.Total(group)})
			list(group)
		}
		way = append(way, ends...)
	}
	walk(reconcile.TransitGroups, step{what: "Adjusted bank balance", amount: run.Figure.Balance + run.NetInTransit, total: true})
	walk(reconcile.DifferenceGroups, step{what: "General ledger", amount: run.GeneralLedger, total: true})
	for _, group := range reconcile.OutsideGroups {
		list(group)
	}

	return ui.Document{
		Letterhead: ui.Letterhead{
			Title: phrase.Say("Bank reconciliation statement"),
			Facts: []ui.Fact{
				ui.Code("Bank account", s.Bank.Number), ui.Day("Accounting day", run.Day),
				ui.Day("Bank balance as of", run.Figure.Day), ui.Label("Source of the balance", run.Figure.Source()),
				ui.Time("Reconciled at", run.At), ui.Who("Reconciled by", run.Actor), ui.Code("Run number", strconv.FormatInt(run.ID, 10)),
			},
			Signatures: []phrase.Text{"Prepared by", "Checked by", "Head of finance"},
		},
		Sections: append([]ui.Section{{Grid: steps.Of(way)}, {Facts: []ui.Fact{
			ui.Money("Net difference", run.Difference), ui.Money("Gross difference", run.Gross), ui.Count("Open discrepancies", run.OpenDiscrepancies),
		}}}, details...),
	}
}

// Notices say what to know before reading the run. latest is the bank account's latest run, and
// distrust why its latest reading was not used.
func (s Standing) Notices(latest int64, distrust phrase.Message) []ui.Notice {
	var notices []ui.Notice
	switch {
	case latest != s.Run.ID:
		notices = append(notices, ui.Notice{
			Tone: ui.Info, Title: phrase.Say("This is not the latest run."), Link: ui.Action{Label: "See the latest run", Href: ui.Path(RunsPath, latest)},
		})
	case s.Overdue:
		notices = append(notices, s.OverdueNotice())
	}
	if latest == s.Run.ID && !distrust.IsZero() {
		notices = append(notices, ui.Notice{Tone: ui.Info, Title: phrase.Say("Farm’s latest reading of the balance was not used."), Detail: distrust})
	}
	return notices
}
