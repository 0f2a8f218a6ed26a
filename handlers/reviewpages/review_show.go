package reviewpages

import (
	"context"
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func (p pages) showReview(r *page.Request) error {
	ctx := r.Context()
	shown, err := db.Read(ctx, p.books, r.Actor, func(tx *db.Tx) (reviewview.Case, error) { return p.caseOf(ctx, tx, r) })
	if err != nil {
		return err
	}
	if shown.Decidable && p.desk.Kind(shown.Kind).Foresees() {
		// Postings are worked out under their locks, which a snapshot cannot take.
		refusal, err := r.Attempt(func(tx *db.Tx) (err error) {
			shown.Postings, shown.Foreseen, err = p.desk.PostsNow(ctx, tx, shown.ID)
			return err
		})
		if err != nil {
			return err
		}
		if refusal != nil {
			shown.Foreseen, shown.Refusal = false, refusal.Message
		}
	}
	return r.Render(http.StatusOK, reviewview.Page(shown))
}

func (p pages) caseOf(ctx context.Context, tx *db.Tx, r *page.Request) (shown reviewview.Case, _ error) {
	found, err := p.desk.Show(ctx, tx, r.ID("id"))
	if err != nil {
		return shown, err
	}
	staff, err := reviewdb.Staff(ctx, tx)
	if err != nil {
		return shown, err
	}
	rows, err := p.rows(ctx, tx, r, []review.Review{found})
	if err != nil {
		return shown, err
	}
	shown.Row = rows[0]
	if needs := p.desk.Kind(found.Kind).Permission; found.Stranded(staff, needs) {
		shown.Lacks = needs
	}
	shown.Extras, err = page.Extras(ctx, tx, r, found)
	return shown, err
}

func (p pages) showHistory(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	staff, err := page.StaffOptions(ctx, tx)
	if err != nil {
		return nil, err
	}
	var filter reviewdb.HistoryFilter
	list, err := reviewList[reviewview.Request](ctx, tx, p.desk, staff, &filter.Filter)
	if err != nil {
		return nil, err
	}
	list.Table = reviewview.History
	list.Filters = slices.Concat(ui.Fields{
		ui.DayField("from", "From", &filter.From), ui.ToField(&filter.From, &filter.To),
		ui.SelectField("state", "State", &filter.Outcome, ui.Options(review.Approved, review.Rejected, review.Withdrawn)),
		ui.SelectField("approver", "Decided by", &filter.Decider, staff).Rare(),
	}, list.Filters)
	list.Orders = reviewdb.HistoryOrders(func(r reviewview.Request) review.Review { return r.Review })
	list.Read = func(asked db.Page) ([]reviewview.Request, error) {
		found, err := p.desk.History(ctx, tx, filter, asked)
		return db.Map(found, func(one review.Review) reviewview.Request { return p.requestFor(tx, one) }), err
	}
	list.Few = func() (bool, error) { return reviewdb.FewDecided(ctx, tx, filter) }
	list.Totals = func() ([]ui.Fact, error) { return page.SumTiles(p.desk.SumHistory(ctx, tx, filter)) }
	return list.Show(ctx, tx, r)
}

// reviewList is what the inbox and the past reviews have in common.
func reviewList[R any](ctx context.Context, tx *db.Tx, desk reviewdb.Desk, staff []ui.Option[string], filter *reviewdb.Filter) (page.List[R], error) {
	wings, err := ledgerdb.Wings(ctx, tx)
	kinds := ui.OptionsOf(desk, func(kind reviewdb.Handler) (string, phrase.Message) { return kind.Name, phrase.Say(kind.Label) })
	return page.List[R]{
		Heading: ui.Heading{Title: "Reviews"},
		Above:   reviewview.Tabs(),
		Filters: append(ui.Fields{
			ui.SelectField("kind", "Kind", &filter.Kind, kinds), ui.CheckField("own", "Only my requests", &filter.Own),
			ui.SelectField("maker", "Requested by", &filter.Maker, staff).Rare(), prisonerview.WingField(wings, &filter.Wing).Rare(),
		}, page.AmountFilters(&filter.Amounts)...),
	}, err
}
