package demo

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/discrepancy"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

// Tour leads a visitor through the story. Each stop is a notice above one of the usual pages.
type Tour struct {
	Timeout     ref.ID
	Discrepancy int64
	Review      ref.ID
	Bill        bill.PieceID
}

// Tour finds the stops, once the story has been played.
func (p *Prison) Tour(ctx context.Context, books *db.DB) (Tour, error) {
	return db.Read(ctx, books, access.System(p.Institution), func(tx *db.Tx) (Tour, error) {
		return db.One[Tour](ctx, tx, `
			select (select id from transactions where state = 'timeout' order by no limit 1),
				(select min(id) from discrepancies where kind = $1 and closed_at is null),
				(select id from reviews where kind = 'payout' and state = 'pending' and maker = $2 order by no limit 1),
				(select min(id) from bill_pieces)`, discrepancy.UnexplainedDebit, p.Staff(access.Clerk).Ref)
	})
}

// Register adds the notices.
func (t Tour) Register(router *page.Router) {
	stops := []struct {
		path                string
		title, detail, next phrase.Text
	}{
		{
			"/", "This is a sample prison, and everyone in it is made up.",
			"Six stops show what Bursar is for: a payout that timed out, a difference from the bank, money with no owner, a review, a split bill and the work in the background.",
			"Take the tour",
		},
		{
			prisonerview.TransactionPath(t.Timeout), "Tour, 1 of 6: a payout that timed out.",
			"Farm could not say whether the bank paid, so the money is neither given back nor sent again. The timeline has every call. Only the bank’s word, or two people with its statement, can end it.",
			"Next: a discrepancy",
		},
		{
			ui.Path("/discrepancies", t.Discrepancy), "Tour, 2 of 6: a difference from the bank.",
			"The bank took a fee that the books know nothing of. As the clerk, choose “Book the debit”, to fees and interest. Then sign in as the supervisor to approve it, and the discrepancy closes.",
			"Next: suspense",
		},
		{
			"/suspense", "Tour, 3 of 6: money with no owner.",
			"These deposits do not say clearly whose they are, so Bursar has not guessed. It suggests prisoners, with its reasons. The clerk chooses, and a supervisor approves.",
			"Next: a review",
		},
		{
			ui.Path("/reviews", t.Review), "Tour, 4 of 6: a second person’s review.",
			"The clerk entered this payout, so the clerk cannot approve it. The money is set aside meanwhile. Sign in as the supervisor to approve it, and Bursar sends it to the bank.",
			"Next: a split bill",
		},
		{
			billview.PiecePath(t.Bill), "Tour, 5 of 6: a bill that was split.",
			"One bill of 500,000.00 has paid suppliers in parts. The bar shows which fen went where, and the pieces always add up to the whole. A further part is locked until the supervisor approves it under Reviews.",
			"Next: the job dashboard",
		},
		{
			monitor.DashboardPath, "Tour, 6 of 6: the work in the background.",
			"Bursar sends payouts, follows them and reconciles by itself. What fails or needs a person shows here, such as the payout of the first stop.",
			"End the tour",
		},
	}
	for i, stop := range stops {
		router.BannerAt(stop.path, access.UseOwnLogin, ui.Notice{
			Tone: ui.Info, Title: phrase.Say(stop.title), Detail: phrase.Say(stop.detail),
			Link: ui.Action{Label: stop.next, Href: stops[(i+1)%len(stops)].path, Needs: access.ReadBooks},
		})
	}
}
