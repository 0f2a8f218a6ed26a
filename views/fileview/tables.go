// Package fileview shows the file channel's batches and the bank's results.
package fileview

import (
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/views/transactionview"
	"bursar/views/ui"
)

// Base is the address of the list of files.
const Base = "/payout-files"

// Path is the address of a file's page, or of one under it.
func Path(id ref.ID, under ...any) string { return ui.Path(Base, append([]any{id}, under...)...) }

// ResultPath is the address of a result file's page, or of one under it.
func ResultPath(id ref.ID, under ...any) string {
	return ui.Path(Base+"/results", append([]any{id}, under...)...)
}

// BackToList leads to the list of files.
var BackToList = ui.Action{Label: "Payout files", Href: Base}

// BackTo leads to a file.
func BackTo(id ref.ID) ui.Action { return ui.Action{Label: "Back to the file", Href: Path(id)} }

// Link names a file and leads to it.
func Link(file payoutfile.Summary) ui.Fact {
	return ui.Code("Payout file", file.Number()).Link(Path(file.ID))
}

func state(file payoutfile.Summary) ui.Fact {
	switch {
	case file.Unsettled() == 0:
		return ui.State("State", "All settled", ui.Good)
	case file.Unknown > 0:
		return ui.State("State", "Outcome unknown", ui.Bad)
	case file.Downloads == 0:
		return ui.State("State", "Not downloaded yet", ui.Warn)
	}
	return ui.State("State", "With the bank", ui.Info)
}

// Files lists batches.
var Files = ui.Table[payoutfile.Summary]{
	Title: "Payout files",
	Empty: "No file matches. A file is exported from the approved payouts of a bank account that pays by file.",
	Columns: func(file payoutfile.Summary) []ui.Fact {
		return []ui.Fact{
			Link(file), ui.Time("Exported at", file.ExportedAt), ui.Code("Bank account", file.From), state(file),
			ui.Count("Number of payouts", file.Count).Total(), ui.Money("Total", file.Total).Total(),
			ui.Count("Paid", file.Paid).Total(), ui.Count("Failed", file.Failed).Total(),
			ui.Money("In transit", file.InTransit).BlankZero().Total(),
		}
	},
}

func payee(p payout.Payout) []ui.Fact {
	return []ui.Fact{
		ui.Code("Reference", payoutfile.Reference(p.ID)).Link(transactionview.Path(p.ID)),
		ui.Text("Payee’s name", p.Payee.Name), ui.Text("Payee’s bank", p.Payee.Bank), ui.Code("Payee’s account", p.Payee.Account),
		ui.Money("Amount", p.Amount).Total(),
	}
}

var queued = ui.Table[payout.Payout]{
	Title:   "Ready to export",
	Columns: func(p payout.Payout) []ui.Fact { return append(payee(p), ui.Day("Entered on", p.Day)) },
}

var lines = ui.Table[payoutfile.Line]{
	Title: "Payouts in this file",
	Columns: func(line payoutfile.Line) []ui.Fact {
		standing := transactionview.State(line.State)
		if !line.Review.IsZero() && line.State.InTransit() {
			standing = standing.Note(phrase.Say("Its failure awaits review.")).Link(ui.Path("/reviews", line.Review))
		} else if line.State == ledger.Timeout || line.Suspect {
			standing = standing.Note(line.Trouble)
		}
		return append(payee(line.Payout), standing)
	},
}

var results = ui.Table[payoutfile.Result]{
	Title: "Result files",
	Empty: "None yet. Upload the bank’s result file, or wait for the statement to show the payouts.",
	Columns: func(result payoutfile.Result) []ui.Fact {
		standing := ui.State("State", "Not applied", ui.Warn)
		if result.AppliedAt != nil {
			standing = ui.State("State", "Result applied", ui.Good)
		}
		return []ui.Fact{ui.Text("Result file", result.Name).Link(ResultPath(result.ID)), ui.Time("Uploaded at", result.UploadedAt), standing}
	},
}

var tones = map[payoutfile.Effect]ui.Tone{
	payoutfile.Nothing: ui.Warn, payoutfile.Settle: ui.Good, payoutfile.Release: ui.Info, payoutfile.Doubt: ui.Bad, payoutfile.Contradict: ui.Bad,
}

var findings = ui.Table[payoutfile.Finding]{
	Title: "Rows of the result file",
	Columns: func(finding payoutfile.Finding) []ui.Fact {
		reference, name := ui.Code("Reference", ""), ""
		if line := finding.Line; line != nil {
			reference, name = ui.Code("Reference", payoutfile.Reference(line.ID)).Link(transactionview.Path(line.ID)), line.Payee.Name
		}
		return []ui.Fact{
			ui.Count("Row", finding.Number), reference, ui.Text("Payee’s name", name), ui.Code("Payee’s account", finding.Account),
			ui.Money("Amount", finding.Amount), ui.Text("The bank says", finding.Words),
			ui.State("What it does", finding.Effect.Label(), tones[finding.Effect]).Note(finding.Why),
		}
	},
}
