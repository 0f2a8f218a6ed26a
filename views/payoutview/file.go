package payoutview

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// FilesPath is the address of the list of files.
const FilesPath = "/payout-files"

// FilePath is the address of a file's page, or of one under it.
func FilePath(id ref.ID, under ...any) string {
	return ui.Path(FilesPath, append([]any{id}, under...)...)
}

// ResultPath is the address of a result file's page, or of one under it.
func ResultPath(id ref.ID, under ...any) string {
	return ui.Path(FilesPath+"/results", append([]any{id}, under...)...)
}

// ExportPath is the address of the form that exports a bank account's next file.
func ExportPath(bankAccount string) string { return ui.Path(FilesPath+"/new", bankAccount) }

// OfferExport says what a bank account has ready, and leads to its export.
func OfferExport(bank payout.Exportable) templ.Component {
	notice := ui.Say(ui.Info, "Ready to export from {0} {1}: {2|payout|payouts}, {3} in all.", bank.Bank, bank.Number, bank.Count, bank.Total)
	notice.Link = ui.Action{Label: "Check and export", Href: ExportPath(bank.Number), Needs: access.PayOut}
	return notice
}

// FileFilter narrows the list of files.
type FileFilter string

// Unsettled is the one filter: files with a payout that has not ended.
const Unsettled FileFilter = "unsettled"

// Label names the filter for people.
func (FileFilter) Label() phrase.Text { return "Not yet settled" }

// BackToFiles leads to the list of files.
var BackToFiles = ui.Action{Label: "Payout files", Href: FilesPath}

// BackToFile leads to a file.
func BackToFile(id ref.ID) ui.Action { return ui.Action{Label: "Back to the file", Href: FilePath(id)} }

// FileLink names a file and leads to it.
func FileLink(file payout.FileSummary) ui.Fact {
	return ui.Code("Payout file", file.Number()).Link(FilePath(file.ID))
}

func state(file payout.FileSummary) ui.Fact {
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
var Files = ui.Table[payout.FileSummary]{
	Title: "Payout files",
	Empty: "No file matches. A file is exported from the approved payouts of a bank account that pays by file.",
	Columns: func(file payout.FileSummary) []ui.Fact {
		return []ui.Fact{
			FileLink(file), ui.Time("Exported at", file.ExportedAt), ui.Code("Bank account", file.From), state(file),
			ui.Count("Number of payouts", file.Count).Total(), ui.Money("Total", file.Total).Total(),
			ui.Count("Paid", file.Paid).Total(), ui.Count("Failed", file.Failed).Total(),
			ui.Money("In transit", file.InTransit).BlankZero().Total(),
		}
	},
}

func filePayee(p payout.Payout) []ui.Fact {
	return []ui.Fact{
		ui.Code("Reference", payout.Reference(p.ID)).Link(prisonerview.TransactionPath(p.ID)),
		ui.Text("Payee’s name", p.Payee.Name), ui.Text("Payee’s bank", p.Payee.Bank), ui.Code("Payee’s account", p.Payee.Account),
		ui.Money("Amount", p.Amount).Total(),
	}
}

var queued = ui.Table[payout.Payout]{
	Title:   "Ready to export",
	Columns: func(p payout.Payout) []ui.Fact { return append(filePayee(p), ui.Day("Entered on", p.Day)) },
}

var lines = ui.Table[payout.FileLine]{
	Title: "Payouts in this file",
	Columns: func(line payout.FileLine) []ui.Fact {
		standing := prisonerview.TransactionState(line.Transaction)
		if !line.Review.IsZero() && line.State.InTransit() {
			standing = standing.Note(phrase.Say("Its failure awaits review.")).Link(ui.Path("/reviews", line.Review))
		} else if line.State == ledger.Timeout || line.Suspect {
			standing = standing.Note(line.Trouble)
		}
		return append(filePayee(line.Payout), standing)
	},
}

var results = ui.Table[payout.ResultFile]{
	Title: "Result files",
	Empty: "None yet. Upload the bank’s result file, or wait for the statement to show the payouts.",
	Columns: func(result payout.ResultFile) []ui.Fact {
		standing := ui.State("State", "Not applied", ui.Warn)
		if result.AppliedAt != nil {
			standing = ui.State("State", "Result applied", ui.Good)
		}
		return []ui.Fact{ui.Text("Result file", result.Name).Link(ResultPath(result.ID)), ui.Time("Uploaded at", result.UploadedAt), standing}
	},
}

var tones = map[payout.ResultEffect]ui.Tone{
	payout.ResultChangesNothing: ui.Warn, payout.ResultSettles: ui.Good, payout.ResultReleases: ui.Info, payout.ResultDoubts: ui.Bad, payout.ResultContradicts: ui.Bad,
}

var findings = ui.Table[payout.ResultFinding]{
	Title: "Rows of the result file",
	Columns: func(finding payout.ResultFinding) []ui.Fact {
		reference, name := ui.Code("Reference", ""), ""
		if line := finding.Line; line != nil {
			reference, name = ui.Code("Reference", payout.Reference(line.ID)).Link(prisonerview.TransactionPath(line.ID)), line.Payee.Name
		}
		return []ui.Fact{
			ui.Count("Row", finding.Number), reference, ui.Text("Payee’s name", name), ui.Code("Payee’s account", finding.Account),
			ui.Money("Amount", finding.Amount), ui.Text("The bank says", finding.Words),
			ui.State("What it does", finding.Effect.Label(), tones[finding.Effect]).Note(finding.Why),
		}
	},
}
