package reconcilepages

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/prisonerview"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func showDiscrepancy(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	d, err := discrepancydb.GetListed(ctx, tx, discrepancy.ID(r.Int("id")))
	if err != nil {
		return nil, err
	}
	s := reconcileview.Shown{Listed: d, Now: tx.Now}
	if err := addRecords(ctx, tx, &s); err != nil {
		return nil, err
	}
	bank, err := ledgerdb.BankAccountAsFound(ctx, tx, d.BankAccount)
	if err != nil {
		return nil, err
	}
	if d.IsOpen() && s.Bank.ID != 0 {
		suggested, err := reconciledb.Suggest(ctx, tx, []statement.Stored{s.Bank})
		if err != nil {
			return nil, err
		}
		pending, err := reconciledb.MatchesInReview(ctx, tx)
		if err != nil {
			return nil, err
		}
		s.Fitting, s.Matching = suggested[s.Bank.ID], pending[s.Bank.ID]
	}
	s.Elsewhere = elsewhere(s, pullAction(ctx, tx, bank))
	if s.Documents, err = discrepancydb.Documents(ctx, tx, d.ID); err != nil {
		return nil, err
	}
	if s.Events, err = page.Timeline(ctx, tx, discrepancydb.About(d.ID)); err != nil {
		return nil, err
	}
	s.Extras, err = page.Extras(ctx, tx, r, d.Discrepancy)
	return reconcileview.DiscrepancyPage(s), err
}

// addRecords loads what the discrepancy is about. One about damage may name a record that is gone.
func addRecords(ctx context.Context, tx *db.Tx, s *reconcileview.Shown) error {
	var errs [4]error
	s.Holder, errs[0] = ledgerdb.Account(ctx, tx, s.Account)
	s.Ours, errs[1] = ledgerdb.Transaction(ctx, tx, s.Transaction)
	s.Bank, errs[2] = statementdb.Line(ctx, tx, s.Line)
	s.Booked, errs[3] = statementdb.TransactionsOf(ctx, tx, s.Bank)
	reviews, err := reviewdb.Of(ctx, tx, discrepancydb.About(s.ID))
	if len(reviews) > 0 {
		s.Pending = reviews[0]
	}
	return errors.Join(append(slices.DeleteFunc(errs[:], func(err error) bool { return errors.Is(err, db.ErrNotFound) }), err)...)
}

// pullAction is hidden for a bank account that Farm does not read.
func pullAction(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) ui.Action {
	channel, err := payoutdb.Channel(ctx, tx, bank.Channel)
	pull := payoutview.PullAction(bank.Number)
	pull.Hidden = err != nil || channel.Kind != payout.ByFarm
	return pull
}

// elsewhere returns the steps about a discrepancy that are taken on other pages.
func elsewhere(s reconcileview.Shown, pull ui.Action) []ui.Action {
	lines := []ui.Action{{Label: "Import a statement", Href: ui.Href("/statements/import", "bank_account", s.BankNumber), Needs: access.ImportStatements, Primary: true}, pull}
	onLine := func(label phrase.Text, path string) ui.Action {
		return ui.Action{Label: label, Href: ui.Href(path, ui.TickName, strconv.FormatInt(s.Line, 10)), Needs: access.Reconcile}
	}
	switch {
	case s.Kind == discrepancy.OutcomeUnknown:
		return append(lines, ui.Action{Label: "See the payout", Href: prisonerview.TransactionPath(s.Transaction)})
	case reconcile.StopsAccount(s.Finding):
		return []ui.Action{{Label: "Restart the account", Href: prisonerview.AccountPath(s.Holder, "restart"), Needs: access.Reconcile, Primary: true}}
	case reconcile.IsFault(s.Finding):
		return []ui.Action{{Label: "Reconcile now", Href: reconcileview.OverviewPath + "/run", Post: true, Needs: access.Reconcile}}
	case s.Line == 0 && s.Kind != discrepancy.BrokenSeal:
		return lines
	case s.Bank.Status == statement.InSuspense:
		return []ui.Action{onLine("Assign to a prisoner", "/suspense/assign"), onLine("Refund to the payer", "/suspense/refund")}
	case s.Bank.Status == statement.Held:
		return []ui.Action{onLine("Decide on the line", "/statements/held/decide")}
	case s.Kind == discrepancy.UnexplainedDebit:
		rule := ui.Href("/statements/rules/new", "words", s.Bank.Memo, "up_to", s.Bank.Amount.Abs().String())
		return []ui.Action{{Label: "Make it a rule for fees", Href: rule, Needs: access.Reconcile, Hidden: s.Bank.Memo == ""}}
	default:
		return nil
	}
}

func downloadAttachment(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := discrepancydb.Document(ctx, tx, discrepancy.ID(r.Int("id")), r.Int("document"))
	return page.File{Name: file.Name, Data: file.Content}, err
}
