package prisonerview

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/settings"
	"bursar/views/i18n"
	"bursar/views/ui"
)

// BatchPath is the page of a batch, or one below it.
func BatchPath(id ref.ID, below ...any) string {
	return ui.Path("/batches", append([]any{id}, below...)...)
}

var batchTones = map[prisoner.BatchState]ui.Tone{
	prisoner.BatchDraft: ui.Warn, prisoner.BatchInReview: ui.Info, prisoner.BatchPosting: ui.Info, prisoner.BatchReversing: ui.Info, prisoner.BatchPosted: ui.Good,
}

// batchState is the batch's badge.
func batchState(b prisoner.Batch) ui.Fact {
	return ui.State("State", b.State.Label(), batchTones[b.State])
}

// batchNumber is what a warning of a repeat calls the batch.
func batchNumber(b prisoner.Batch) ui.Fact { return ui.Code("Batch", strconv.FormatInt(b.No, 10)) }

// Batches lists batches.
var Batches = ui.Table[prisoner.Batch]{
	Title: "Batches",
	Empty: "No batch matches. Upload a file of wages, allowances, charges or adjustments.",
	Columns: func(b prisoner.Batch) []ui.Fact {
		return []ui.Fact{
			ui.Text("Title of the batch", b.Title).Link(BatchPath(b.ID)), ui.Label("Kind", b.Kind.Label()),
			ui.Text("Wing", access.SayWings(b.Wings)), batchState(b), batchNumber(b),
			ui.Time("Uploaded at", b.MadeAt), ui.Day("Posted on", b.PostedOn), ui.Count("Good rows", b.Good.Count),
			ui.Count("Rejected rows", b.Bad.Count+b.LeftOut.Count).BlankZero(), ui.Money("Amount", b.Good.Total),
		}
	},
}

// BatchLines lists a batch's lines, with what becomes of each.
func BatchLines(b prisoner.Batch, split prisoner.BatchSplit, categories settings.Categories) ui.Table[prisoner.BatchLine] {
	return ui.Table[prisoner.BatchLine]{
		Title: "Rows of the batch",
		Empty: "No row matches.",
		Columns: func(l prisoner.BatchLine) []ui.Fact {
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
				ui.Money("Average daily balance", b.Average(l.BalanceDays)).If(b.Kind == prisoner.Interest),
				ui.Money("Free to spend", b.Free(l)).BlankZero().If(b.Kind == prisoner.Wages),
				ui.Money("Reserved for release", b.Reserve(l)).BlankZero().If(b.Kind == prisoner.Wages),
				ui.Message("Category", categories.Name(l.Category)).If(b.Kind.OfGoods()),
				ui.Text(ChargeItems.Title, listed(l.Items)).If(split.Items > 0), ui.Text("Memo", l.Memo),
				verdict, ui.Message("Problem", l.Problem).If(b.Bad.Count+b.LeftOut.Count > 0),
			}
		},
	}
}

func listed(items []prisoner.ChargeItem) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = item.Name; item.Quantity != "" {
			texts[i] += " × " + item.Quantity
		}
		texts[i] += " = " + item.Amount.Grouped()
	}
	return strings.Join(texts, "; ")
}

// ChargeItems lists what one charge was for.
var ChargeItems = ui.Table[prisoner.ChargeItem]{
	Title: "Items bought",
	Columns: func(item prisoner.ChargeItem) []ui.Fact {
		return []ui.Fact{
			ui.Text("Goods or service", item.Name), ui.Text("Day", item.Day), ui.Code("Quantity", item.Quantity), ui.Code("Unit price", item.Price),
			ui.Money("Amount", item.Amount).Total(), ui.Text("Memo", item.Memo),
		}
	},
}

// BatchTemplate lays out a file in which amounts are left to fill in.
func BatchTemplate(kind prisoner.BatchKind) ui.Table[prisoner.BatchLine] {
	return ui.Table[prisoner.BatchLine]{Title: kind.Label(), Columns: func(l prisoner.BatchLine) []ui.Fact {
		return []ui.Fact{
			ui.Code("Prisoner number", l.Number), ui.Text("Name", l.Name), ui.Text("Amount", ""),
			ui.Text("Category", "").If(kind == prisoner.Charges), ui.Text("Memo", ""),
		}
	}}
}

// BatchRejects lays lines out, one for each item, as a file that can be corrected and uploaded again.
// It keeps a stated reserve, so that the setting does not take one instead.
func BatchRejects(ctx context.Context, b prisoner.Batch, categories settings.Categories, lines []prisoner.BatchLine) ui.Table[prisoner.BatchLine] {
	stated := slices.ContainsFunc(lines, func(l prisoner.BatchLine) bool { return l.Stated })
	itemised := slices.ContainsFunc(lines, func(l prisoner.BatchLine) bool { return len(l.Items) > 0 })
	return ui.Table[prisoner.BatchLine]{Title: "Rejected rows", Columns: func(l prisoner.BatchLine) []ui.Fact {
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
		var item prisoner.ChargeItem
		if len(l.Items) > 0 {
			item = l.Items[0]
		}
		return []ui.Fact{
			ui.Code("Prisoner number", l.Number), ui.Text("Name", l.Name),
			ui.Text("Goods or service", item.Name).If(itemised), ui.Text("Day", item.Day).If(itemised),
			ui.Code("Quantity", item.Quantity).If(itemised), ui.Code("Unit price", item.Price).If(itemised),
			ui.Money("Release reserve", b.Reserve(l)).If(stated), amount, ui.Text("Category", category).If(b.Kind.OfGoods()),
			ui.Text("Memo", l.Memo), ui.Message("Problem", l.Problem),
		}
	}}
}
