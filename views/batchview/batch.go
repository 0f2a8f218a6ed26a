// Package batchview shows batches and their lines.
package batchview

import (
	"context"

	"bursar/domain/batch"
	"bursar/domain/ref"
	"bursar/views/i18n"
	"bursar/views/ui"
)

// Path is the page of a batch, or one below it.
func Path(id ref.ID, below ...any) string { return ui.Path("/batches", append([]any{id}, below...)...) }

var tones = map[batch.State]ui.Tone{
	batch.Draft: ui.Warn, batch.InReview: ui.Info, batch.Posting: ui.Info, batch.Reversing: ui.Info, batch.Posted: ui.Good,
}

// State is the batch's badge.
func State(b batch.Batch) ui.Fact { return ui.State("State", b.State.Label(), tones[b.State]) }

// Batches lists batches.
var Batches = ui.Table[batch.Batch]{
	Title: "Batches",
	Empty: "No batch matches. Upload a file of wages, allowances, charges or adjustments.",
	Columns: func(b batch.Batch) []ui.Fact {
		return []ui.Fact{
			ui.Text("Title of the batch", b.Title).Link(Path(b.ID)), ui.Label("Kind", b.Kind.Label()), State(b),
			ui.Time("Uploaded at", b.MadeAt), ui.Day("Posted on", b.PostedOn), ui.Count("Good rows", b.Good.Count),
			ui.Count("Rejected rows", b.Bad.Count+b.LeftOut.Count).BlankZero(), ui.Money("Amount", b.Good.Total),
		}
	},
}

// Lines lists a batch's lines, with what becomes of each.
func Lines(b batch.Batch) ui.Table[batch.Line] {
	return ui.Table[batch.Line]{
		Title: "Rows of the batch",
		Empty: "No row matches.",
		Columns: func(l batch.Line) []ui.Fact {
			number, verdict := ui.Code("Prisoner number", l.Number), ui.State("State", "Row in order", ui.Good)
			if l.Account != 0 {
				number = number.Link(ui.Path("/accounts", l.Number))
			}
			if l.LeftOut {
				verdict = ui.State("State", "Left out", ui.Plain)
			} else if !l.Good() {
				verdict = ui.State("State", "Cannot be posted", ui.Bad)
			}
			return []ui.Fact{
				ui.Count("Row", l.Row), number, ui.Text("Name", l.Name), ui.Money("Amount", l.Amount).BlankZero(),
				ui.Money("Release reserve", b.Reserve(l)).BlankZero().If(b.ReservePercent > 0),
				ui.Label("Category", l.Category.Label()).If(b.Kind == batch.Charges), ui.Text("Memo", l.Memo),
				verdict, ui.Message("Problem", l.Problem).If(b.Bad.Count+b.LeftOut.Count > 0),
			}
		},
	}
}

// File lays lines out as a file that can be corrected and uploaded again. With no lines it is the template.
func File(ctx context.Context, kind batch.Kind, rejects bool) ui.Table[batch.Line] {
	title := kind.Label()
	if rejects {
		title = "Rejected rows"
	}
	return ui.Table[batch.Line]{Title: title, Columns: func(l batch.Line) []ui.Fact {
		amount, category := ui.Money("Amount", l.Amount), l.TypedCategory
		if l.Amount == 0 {
			amount = ui.Text("Amount", l.Typed)
		}
		if category == "" && l.Category != "" {
			category = i18n.T(ctx, l.Category.Label())
		}
		return []ui.Fact{
			ui.Code("Prisoner number", l.Number), ui.Text("Name", l.Name), amount, ui.Text("Category", category).If(kind == batch.Charges),
			ui.Text("Memo", l.Memo), ui.Message("Problem", l.Problem).If(rejects),
		}
	}}
}
