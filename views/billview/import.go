package billview

import (
	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// ImportCounts are the tiles above the preview of an import.
func ImportCounts(fresh, known int, amount money.Amount) []ui.Fact {
	return []ui.Fact{ui.Count("New bills", fresh), ui.Money("Worth of the new bills", amount), ui.Count("Already known, and skipped", known)}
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
