// Package batchview shows batches and their lines.
package batchview

import (
	"context"
	"slices"
	"strings"

	"bursar/domain/batch"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/spending"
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
func Lines(b batch.Batch, split batch.Split, categories spending.Categories) ui.Table[batch.Line] {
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
			} else if l.Confirmed != "" {
				verdict = ui.State("State", "Posted again", ui.Warn)
			}
			return []ui.Fact{
				ui.Text("Worksheet", l.Sheet).If(split.Sheets), ui.Count("Row", l.Row), number, ui.Text("Name", l.Name), ui.Money("Amount", l.Amount).BlankZero(),
				ui.Money("Free to spend", b.Free(l)).BlankZero().If(b.Kind == batch.Wages),
				ui.Money("Reserved for release", b.Reserve(l)).BlankZero().If(b.Kind == batch.Wages),
				ui.Message("Category", categories.Name(l.Category)).If(b.Kind == batch.Charges),
				ui.Text(Items.Title, listed(l.Items)).If(split.Items > 0), ui.Text("Memo", l.Memo),
				verdict, ui.Message("Problem", l.Problem).If(b.Bad.Count+b.LeftOut.Count > 0),
			}
		},
	}
}

func listed(items []batch.Item) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = item.Name; item.Quantity != "" {
			texts[i] += " × " + item.Quantity
		}
		texts[i] += " = " + item.Amount.Grouped()
	}
	return strings.Join(texts, "; ")
}

// Items lists what one charge was for.
var Items = ui.Table[batch.Item]{
	Title: "Items bought",
	Columns: func(item batch.Item) []ui.Fact {
		return []ui.Fact{
			ui.Text("Goods or service", item.Name), ui.Text("Day", item.Day), ui.Code("Quantity", item.Quantity), ui.Code("Unit price", item.Price),
			ui.Money("Amount", item.Amount).Total(), ui.Text("Memo", item.Memo),
		}
	},
}

// Template lays out a file in which amounts are left to fill in.
func Template(kind batch.Kind) ui.Table[batch.Line] {
	return ui.Table[batch.Line]{Title: kind.Label(), Columns: func(l batch.Line) []ui.Fact {
		return []ui.Fact{
			ui.Code("Prisoner number", l.Number), ui.Text("Name", l.Name), ui.Text("Amount", ""),
			ui.Text("Category", "").If(kind == batch.Charges), ui.Text("Memo", ""),
		}
	}}
}

// Rejects lays lines out, one for each item, as a file that can be corrected and uploaded again.
// It keeps a stated reserve, so that the setting does not take one instead.
func Rejects(ctx context.Context, b batch.Batch, categories spending.Categories, lines []batch.Line) ui.Table[batch.Line] {
	stated := slices.ContainsFunc(lines, func(l batch.Line) bool { return l.Stated })
	itemised := slices.ContainsFunc(lines, func(l batch.Line) bool { return len(l.Items) > 0 })
	return ui.Table[batch.Line]{Title: "Rejected rows", Columns: func(l batch.Line) []ui.Fact {
		heading, value := phrase.Text("Amount"), l.Amount
		if stated {
			heading, value = "Net pay", b.Free(l)
		}
		amount, category := ui.Money(heading, value), l.TypedCategory
		if l.Amount == 0 {
			amount = ui.Text(heading, l.Typed)
		}
		if category == "" && l.Category != "" {
			category = categories.Name(l.Category).Render(func(text phrase.Text) string { return i18n.T(ctx, text) })
		}
		var item batch.Item
		if len(l.Items) > 0 {
			item = l.Items[0]
		}
		return []ui.Fact{
			ui.Code("Prisoner number", l.Number), ui.Text("Name", l.Name),
			ui.Text("Goods or service", item.Name).If(itemised), ui.Text("Day", item.Day).If(itemised),
			ui.Code("Quantity", item.Quantity).If(itemised), ui.Code("Unit price", item.Price).If(itemised),
			ui.Money("Release reserve", b.Reserve(l)).If(stated), amount, ui.Text("Category", category).If(b.Kind == batch.Charges),
			ui.Text("Memo", l.Memo), ui.Message("Problem", l.Problem),
		}
	}}
}
