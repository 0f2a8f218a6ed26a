package reconcileview

import (
	"strconv"
	"strings"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
	"bursar/views/ui"
)

// FilePath is the address of a file's page, or of one under it.
func FilePath(id int64, under ...any) string {
	return ui.Path("/statements", append([]any{id}, under...)...)
}

// BackToFiles leads to the list of files.
var BackToFiles = ui.Action{Label: "Statements", Href: "/statements"}

// ImportAction leads to the upload form.
var ImportAction = ui.Action{Label: "Import a statement", Href: "/statements/import", Needs: access.ImportStatements, Primary: true}

func fileState(f reconcile.File) ui.Fact {
	tones := map[reconcile.FileState]ui.Tone{
		reconcile.FileChecking: ui.Info, reconcile.FilePreviewed: ui.Warn, reconcile.FileImporting: ui.Info, reconcile.FileImported: ui.Good, reconcile.FileRefused: ui.Bad,
	}
	return ui.State("State", f.State.Label(), tones[f.State])
}

func period(r reconcile.ImportReport) ui.Fact {
	if r.From == 0 {
		return ui.Text("Days covered", "")
	}
	return ui.Code("Days covered", r.From.String()+" – "+r.To.String())
}

// Files is the history of imports.
var Files = ui.Table[reconcile.File]{
	Title: "Statements", Empty: "No statement matches. Export one from the bank and import it as it is.",
	Columns: func(f reconcile.File) []ui.Fact {
		return []ui.Fact{
			ui.Text("Statement file", f.Name).Link(FilePath(f.ID)), ui.Code("Bank account", f.BankNumber), period(f.Report), fileState(f),
			ui.Who("Uploaded by", f.UploadedBy), ui.Time("Uploaded at", f.UploadedAt), ui.Count("Lines in the file", f.Report.Lines),
			ui.Count("New lines", f.Report.New), ui.Code("SHA-256", f.SHA256).ExportOnly(),
		}
	},
}

// fileHeading is the top of a file's page.
func fileHeading(f reconcile.File) ui.Heading {
	open := f.State == reconcile.FilePreviewed || f.State == reconcile.FileRefused
	var confirm phrase.Text = "Import these lines"
	answers := []string{"reading", f.Reading()}
	if f.Report.Unsigned {
		confirm, answers = "Import these lines as money in", append(answers, "all_money_in", "yes")
	}
	return ui.Heading{
		Name: phrase.Literal(f.Name), State: fileState(f), Back: BackToFiles, Lead: phrase.Say("Statement of bank account {0}", f.BankNumber),
		Actions: []ui.Action{
			{
				Label: confirm, Href: ui.Href(FilePath(f.ID, "confirm"), answers...), Needs: access.ImportStatements,
				Post: true, Primary: true, Hidden: f.State != reconcile.FilePreviewed,
			},
			{Label: "Say how to read it", Href: FilePath(f.ID, "reading"), Needs: access.ImportStatements, Primary: f.HasQuestion(), Hidden: !open},
			{Label: "All its lines", Href: ui.Href("/statement-lines", "file", strconv.FormatInt(f.ID, 10)), Hidden: f.State != reconcile.FileImported},
			{Label: "Download the original", Href: FilePath(f.ID, "original")},
		},
	}
}

func verdict(f reconcile.File) ui.Notice {
	switch r := f.Report; {
	case f.State == reconcile.FileRefused:
		return ui.Notice{Tone: ui.Bad, Title: phrase.Say("Nothing was imported."), Detail: f.Refusal}
	case f.State == reconcile.FileImported:
		return ui.Say(ui.Good, "Imported: {0|new line|new lines}, and {1} that we already had.", r.New, r.Known)
	case r.Unsigned:
		return ui.Notice{
			Tone: ui.Bad, Title: phrase.Say("Is every line money in? Nothing is posted until you say so."),
			Detail: phrase.Say("The amounts have no sign, mark or balance, so a payment out would be credited as a deposit."),
		}
	case r.New == 0 && len(r.Conflicts) == 0:
		return ui.Say(ui.Info, "We already have every line of this file. Importing it posts nothing, and keeps the file and its balances.")
	}
	return ui.Say(ui.Info, "This is a preview. Nothing is posted until you import these lines.")
}

func balanceCheck(r reconcile.ImportReport) []ui.Fact {
	check := ui.State("Balance check", "The file has no balances to check", ui.Warn)
	if r.Opening != nil && r.Closing != nil {
		check = ui.State("Balance check", "The balances add up", ui.Good)
	}
	return []ui.Fact{
		period(r), optionalMoney("Opening balance", r.Opening), ui.Money("Money in", r.In), ui.Money("Money out", r.Out),
		optionalMoney("Closing balance", r.Closing), check,
	}
}

func tallies(f reconcile.File) ui.Grid {
	return ui.Table[reconcile.StatusTally]{
		Title: "The new lines", Empty: "The file has no new line.",
		Columns: func(t reconcile.StatusTally) []ui.Fact {
			count := ui.Count("New lines", t.Lines).Total()
			if next := map[statement.Status]string{statement.InSuspense: "/suspense", statement.Held: "/statements/held"}[t.Status]; f.State == reconcile.FileImported {
				count = count.Link(next)
			}
			return []ui.Fact{lineStatus(t.Status), count, ui.Money("Amount", t.Amount).Total()}
		},
	}.Of(f.Report.Tallies)
}

func provenance(f reconcile.File) []ui.Fact {
	return []ui.Fact{
		ui.Code("File format", f.Report.Format), ui.Count("Size in bytes", f.Size), ui.Text("SHA-256", f.SHA256),
		ui.Count("Files in the ZIP", f.Report.Members).If(f.Report.Members > 0),
		ui.Code("Text read as", encodings(f.Report)).If(len(f.Report.Encodings) > 0),
		ui.Label("Order of dates", f.Options.DateOrder.Label()).If(f.Options.DateOrder != ""),
		ui.Label("Decimal mark", f.Options.DecimalMark.Label()).If(f.Options.DecimalMark != ""),
	}
}

func encodings(r reconcile.ImportReport) string {
	names := make([]string, len(r.Encodings))
	for at, encoding := range r.Encodings {
		names[at] = string(encoding)
	}
	return strings.Join(names, ", ")
}

// work says what is being done to a busy file, and to how many lines once they are counted.
func work(f reconcile.File) phrase.Message {
	if f.Report.Lines == 0 {
		return phrase.Say(f.Step.Label())
	}
	return phrase.Say("{0}: {1|line|lines}", f.Step, f.Report.Lines)
}
