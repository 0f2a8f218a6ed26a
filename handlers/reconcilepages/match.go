package reconcilepages

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/handlers/prisonerpages"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

const sharesName = "shares"

func matchLines(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	s, err := readSheet(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	lines, records := s.lineSide(), s.recordSide()
	reasonField := ui.TextField("reason", "Reason", &reason).MaxLength(ledger.MaxTextLength)
	shares := make([]match.Share, min(max(page.Cursor(r.Query(sharesName)).Int(), 1), match.MaxShares))
	rows := make([]ui.Fields, len(shares))
	for i := range shares {
		rows[i] = shareFields(i, &shares[i])
	}
	more := maps.Clone(r.Echo.QueryParams())
	more.Set(sharesName, strconv.Itoa(len(shares)+1))

	form := requestForm(ctx, tx, func() match.Request { return s.request(shares, reason) })
	form.Heading = ui.Heading{
		Title: "Match statement lines", Back: s.back,
		Lead: phrase.Say("Tick the lines of {0}, and what they are. A line that is booked already is undone first.", s.bank.Number),
	}
	form.Fields = slices.Concat(ui.Fields{lines.Search, lines.Ticks, records.Search, records.Ticks}, slices.Concat(rows...), ui.Fields{reasonField})
	form.Layout = reconcileview.MatchSheet(lines, records, rows, reasonField)
	form.Variants = []ui.Action{{Label: "Add another account", Href: reconcileview.MatchPath + "?" + more.Encode(), Hidden: len(shares) == match.MaxShares}}
	return form, nil
}

// shareFields asks for one account. The first has the names that refusals use.
func shareFields(nth int, share *match.Share) ui.Fields {
	var suffix string
	if nth > 0 {
		suffix = "_" + strconv.Itoa(nth+1)
	}
	return ui.Fields{
		ui.SelectField("house"+suffix, "House account", &share.House, ui.Options(match.Houses...)).Optional(),
		ui.CodeField("account"+suffix, "Or a prisoner’s number", &share.Prisoner).Optional(),
		ui.MoneyField("amount"+suffix, "Amount", &share.Amount).Optional(),
		ui.CheckField("labour"+suffix, "Credit it to labour", &share.Labour),
	}
}

func undoMatch(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	lines, err := tickedLines(ctx, tx, r)
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	seen := reconcileview.LineTick(lines[0].Stored)
	form := requestForm(ctx, tx, func() match.Request {
		return match.Request{Lines: []match.Seen{reconcileview.ParseLineTick(seen)}, Undo: true, Reason: reason}
	})
	form.Heading = ui.Heading{
		Title: "Undo the booking", Back: backToLine(lines[0].ID),
		Lead: phrase.Say("The line, and any that were booked with it, then wait until someone matches them."),
	}
	form.Above = reconcileview.Lines(true).Of(lines[:1])
	form.Fields = ui.Fields{ui.HiddenField("lines", &seen), ui.TextField("reason", "Reason", &reason).MaxLength(ledger.MaxTextLength)}
	return form, nil
}

// requestForm returns a form that shows what a request would do, and then makes it.
func requestForm(ctx context.Context, tx *db.Tx, request func() match.Request) page.Form {
	return page.Form{
		Confirm: true,
		Summary: func(summary *ui.Summary) error {
			asked := request()
			proposal, reviewed, err := reconciledb.DescribeMatch(ctx, tx, asked)
			if err != nil {
				return err
			}
			summary.Facts, summary.Warnings = ui.Stated(proposal.Facts), proposal.Warnings
			if reviewed {
				summary.Submit = "Send for review"
			}
			prisoners, err := ledgerdb.AccountsByNumber(ctx, tx, db.Map(asked.Shares, func(share match.Share) string { return share.Prisoner }))
			if err != nil {
				return err
			}
			for _, account := range prisoners {
				if err := prisonerpages.WarnOfNamesakes(ctx, tx, summary, account); err != nil {
					return err
				}
			}
			return nil
		},
		Run: func(key string) (page.Done, error) {
			asked := request()
			pending, err := reconciledb.Match(ctx, tx, key, asked)
			if err != nil {
				return page.Done{}, err
			}
			to := reconcileview.LinePath(asked.Lines[0].ID)
			switch {
			case !pending.ID.IsZero():
				return page.Success(to, "Sent for review: {0}", pending.Title), nil
			case asked.Undo:
				return page.Success(to, "The booking is undone."), nil
			default:
				return page.Success(to, "Matched: {0|line|lines}.", len(asked.Lines)), nil
			}
		},
	}
}

func backToLine(id int64) ui.Action {
	return ui.Action{Label: "Back to the line", Href: reconcileview.LinePath(id)}
}

// tickedLines returns the lines that the address names, and at least one.
func tickedLines(ctx context.Context, tx *db.Tx, r *page.Request) ([]reconcile.LineOutcome, error) {
	ticked, err := r.Ticked()
	if err != nil {
		return nil, err
	}
	lines, err := statementdb.Outcomes(ctx, tx, lineIDs(ticked)...)
	if err != nil {
		return nil, err
	}
	if len(lines) != len(ticked) {
		return nil, db.ErrNotFound
	}
	return lines, nil
}

func lineIDs(ticks []string) []int64 {
	return db.Map(ticks, func(tick string) int64 { return reconcileview.ParseLineTick(tick).ID })
}
