package sitedb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/site"
)

// MovingSubject is the timeline of an institution's moving in.
const MovingSubject = payoutdb.ParallelSubject

// WingStandings returns where each wing stands, by name. The last is the one named "".
func WingStandings(ctx context.Context, tx *db.Tx, plan site.ParallelPlan, latest site.Comparison) ([]site.WingStanding, error) {
	wings, err := db.All[site.WingStanding](ctx, tx, `
		select wing, sum(prisoners)::bigint, sum(unsent)::bigint, sum(with_bank)::bigint, sum(awaited)::bigint, sum(amount)::bigint,
			sum(differences)::bigint, false, ''
		from (
			select wing, (kind = 'prisoner' and status <> 'closed')::int, 0, 0, 0, 0::bigint, 0 from accounts where institution_id = $1
			union all
			select a.wing, 0, (not p.parallel and t.state in ('created', 'pending'))::int,
				(not p.parallel and `+ledgerdb.WithBankSQL+`)::int, p.parallel::int, t.amount * p.parallel::int, 0
			from transactions t join payouts p using (id) join accounts a on a.id = t.from_id
			where t.institution_id = $1 and `+ledgerdb.UnfinishedSQL+`
			union all
			select wing, 0, 0, 0, 0, 0, 1 from comparison_differences where comparison_id = $2
			union all
			select unnest($3::text[] || ''::text), 0, 0, 0, 0, 0, 0
		) parts (wing, prisoners, unsent, with_bank, awaited, amount, differences)
		group by wing order by wing = '', wing`, tx.Institution(), latest.ID, plan.Exceptions)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(wings[:max(len(wings)-1, 0)], func(a, b site.WingStanding) int { return ledger.CompareWings(a.Name, b.Name) })
	for i := range wings {
		wings[i].System, wings[i].Compared = plan.System(wings[i].Name), slices.Contains(latest.Wings, wings[i].Name)
	}
	return wings, nil
}

// CheckSwitch refuses a switch that is not safe now, and says what else its reviewer must know.
func CheckSwitch(ctx context.Context, tx *db.Tx, request site.SwitchRequest) (warnings []phrase.Message, err error) {
	if err := fault.RequireText("reason", request.Reason, ledger.MaxTextLength); err != nil {
		return nil, err
	}
	plan, err := payoutdb.ParallelPlan(ctx, tx)
	if err != nil {
		return nil, err
	}
	latest, err := LatestComparison(ctx, tx)
	if err != nil {
		return nil, err
	}
	wings, err := WingStandings(ctx, tx, plan, latest)
	switch {
	case err != nil:
		return nil, err
	case plan.Broken && !request.Whole:
		return nil, payoutdb.ErrPlanBroken
	}
	return request.Check(plan, wings, latest.Day, tx.Day, request.AcceptedOf(latest))
}

// switchReview is the second signature on a switch, either way.
var switchReview = reviewdb.Kind[site.SwitchRequest]{
	Name: "switch", Label: "Switch of system", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, request site.SwitchRequest) error {
		return applySwitch(ctx, tx, request)
	},
}

// RequestSwitch sends a switch to review.
func RequestSwitch(ctx context.Context, tx *db.Tx, key string, request site.SwitchRequest) (review.Review, error) {
	warnings, err := CheckSwitch(ctx, tx, request)
	if err != nil {
		return review.Review{}, err
	}
	differences, err := showDifferences(ctx, tx, &request)
	if err != nil {
		return review.Review{}, err
	}
	return switchReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: MovingSubject, Content: review.Content{
		Title: request.Title(), Facts: append([]phrase.Fact{phrase.Is("Reason", request.Reason)}, differences...), Warnings: warnings, Link: "/moving",
	}}, request)
}

// maxDifferencesShown is how many differences a switch's review lists. The comparison has the rest.
const maxDifferencesShown = 200

// showDifferences lists the differences that a switch accepts, and ties the request to their comparison.
func showDifferences(ctx context.Context, tx *db.Tx, request *site.SwitchRequest) ([]phrase.Fact, error) {
	plan, err := payoutdb.ParallelPlan(ctx, tx)
	if err != nil {
		return nil, err
	}
	latest, err := LatestComparison(ctx, tx)
	if err != nil {
		return nil, err
	}
	request.Comparison = latest.ID
	all, err := Differences(ctx, tx, latest, "", 0, latest.Differing)
	if err != nil {
		return nil, err
	}
	taken := slices.DeleteFunc(all, func(d site.Difference) bool { return !request.TakesOver(plan, d) })
	facts := db.Map(taken[:min(len(taken), maxDifferencesShown)], site.Difference.Fact)
	if len(taken) > maxDifferencesShown {
		facts = append(facts, phrase.Is("Further differences, listed in the comparison", len(taken)-maxDifferencesShown))
	}
	return facts, nil
}

func applySwitch(ctx context.Context, tx *db.Tx, request site.SwitchRequest) error {
	if err := tx.TakeDay(); err != nil {
		return err
	}
	if _, err := CheckSwitch(ctx, tx, request); err != nil {
		return err
	}
	plan, err := payoutdb.ParallelPlan(ctx, tx)
	if err != nil {
		return err
	}
	tx.Audit(MovingSubject, payoutdb.SwitchedAction, phrase.Say("Now in force: {0}", request.Title()))
	return payoutdb.SaveParallelPlan(ctx, tx, plan.After(request.Switch))
}
