package billview

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/views/ui"
)

// ImportHeading heads the preview of an upload, and offers its import if that would change something.
func ImportHeading(upload ref.ID, fileName string, holder bill.Holder, side bill.Side, plan bill.ImportPreview) ui.Heading {
	return ui.Heading{
		Name: phrase.Say("Bills in {0}", fileName), Lead: phrase.Say("{0}: {1}", holder.Name, side),
		Back: ui.Action{Label: "Import bills", Href: "/bills/import"},
		Actions: []ui.Action{{
			Label: "Import these bills", Href: ui.Path("/bill-imports", upload, "import"), Post: true,
			Needs: access.HandleBills, Primary: true, Hidden: plan.New == 0 && len(plan.Flags) == 0,
		}},
	}
}

// ImportSummary is the warnings and the counts above the preview of an import.
func ImportSummary(plan bill.ImportPreview) templ.Component {
	var shown []templ.Component
	if len(plan.Misfits) > 0 {
		shown = append(shown, ui.Notice{
			Tone: ui.Bad, Title: phrase.Say("Check the holder and the side of the books: {0|bill seems|bills seem} not to fit.", len(plan.Misfits)), Detail: plan.Misfits[0],
		})
	}
	if len(plan.Flags) > 0 {
		shown = append(shown, ui.Say(ui.Warn, "The file sets a risk flag on {0|bill|bills}.", len(plan.Flags)))
	}
	if len(plan.Reflagged) > 0 {
		shown = append(shown, ui.Notice{Tone: ui.Bad, Title: plan.Reflagged[0]})
	}
	if len(plan.Doubtful) > 0 {
		shown = append(shown, ui.Say(ui.Warn, "Numbers whose check digit does not fit: {0}. The first is {1}.", len(plan.Doubtful), plan.Doubtful[0]))
	}
	return templ.Join(append(shown, ui.Stats(
		ui.Count("New bills", plan.New), ui.Money("Worth of the new bills", plan.Amount), ui.Count("Already known, and skipped", plan.Known),
	))...)
}

// Planned lists what an import would do with each row.
var Planned = ui.Table[bill.PlannedRow]{
	Title: "Bills in the file", Empty: "The file lists no bill.",
	Columns: func(p bill.PlannedRow) []ui.Fact {
		effect := ui.State("Effect of the row", "To be imported", ui.Good)
		if p.Known {
			effect = ui.State("Effect of the row", "Already known, and skipped", ui.Plain)
		}
		return []ui.Fact{
			number(p.Face, p.Range), exportedRange(p.Face, p.Range), ui.Text("Drawer", p.Face.Drawer),
			ui.Text("Acceptor", p.Face.Acceptor).Note(phrase.Say(p.Face.Type.Label())),
			ui.Day("Issued on", p.Face.IssuedOn), ui.Day("Matures on", p.Face.MaturesOn), standing(p.Piece), effect,
			ui.Money("Amount", p.Amount()).Total(),
		}
	},
}
