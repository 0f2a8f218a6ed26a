package daydb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/day"
	"bursar/domain/discrepancy"
)

// SurveyTerm goes through the checklist of a month or year that is not closed.
func SurveyTerm(ctx context.Context, tx *db.Tx, term day.Term) (day.TermOutlook, error) {
	progress, err := Progress(ctx, tx)
	if err != nil {
		return day.TermOutlook{}, err
	}
	if err := progress.Allows(term); err != nil {
		return day.TermOutlook{}, err
	}
	summary, err := sumTerm(ctx, tx, term)
	if err != nil {
		return day.TermOutlook{}, err
	}
	survey := day.TermSurvey{
		Survey: day.Survey{Through: min(term.Last(), tx.Day), Faults: summary.Faults()}, Awaits: progress.Awaits(term), Behind: tx.Behind,
	}
	runs, err := reconciledb.RunsAsAt(ctx, tx, survey.Through)
	if err != nil {
		return day.TermOutlook{}, err
	}
	if survey.Banks, err = surveyBanks(ctx, tx, &survey.Survey, runs); err != nil {
		return day.TermOutlook{}, err
	}
	if err := countUndecided(ctx, tx, &survey.Survey); err != nil {
		return day.TermOutlook{}, err
	}
	if err := leaveOutLater(ctx, tx, &survey.Survey); err != nil {
		return day.TermOutlook{}, err
	}
	if err := countUnfinished(ctx, tx, &survey); err != nil {
		return day.TermOutlook{}, err
	}
	if survey.Gone, err = goneSheet(ctx, tx, term); err != nil {
		return day.TermOutlook{}, err
	}
	if survey.LossFound, err = reviewdb.LastLoss(ctx, tx); err != nil {
		return day.TermOutlook{}, err
	}
	transit, err := inTransit(ctx, tx, survey.Through)
	if err != nil {
		return day.TermOutlook{}, err
	}
	list := survey.Checklist()
	return day.TermOutlook{
		Summary: summary, Checklist: list,
		Standing: day.Standing{Banks: survey.Banks, Carried: survey.Carried, Warnings: list.Warnings(), Transit: transit},
	}, nil
}

// leaveOutLater drops the discrepancies and unknown outcomes that are of a later term. A discrepancy
// with no line or transaction to date it stays.
func leaveOutLater(ctx context.Context, tx *db.Tx, survey *day.Survey) error {
	later, err := db.Values[discrepancy.ID](ctx, tx, `
		select id from discrepancies d where institution_id = $1 and closed_at is null
			and coalesce((select booked_on from statement_lines where id = d.line_id), (select day from transactions where id = d.transaction_id)) > $2
		order by id`, tx.Institution(), survey.Through)
	if err != nil {
		return err
	}
	survey.Carried = slices.DeleteFunc(survey.Carried, func(c day.Carried) bool {
		_, isLater := slices.BinarySearch(later, c.ID)
		return isLater
	})
	if survey.UnknownOutcomes > 0 {
		survey.UnknownOutcomes, err = db.Value[int](ctx, tx, `
			select count(*) from transactions where institution_id = $1 and state = 'timeout' and day <= $2`, tx.Institution(), survey.Through)
	}
	return err
}

func countUnfinished(ctx context.Context, tx *db.Tx, survey *day.TermSurvey) error {
	suspense, err := reconciledb.SumCredits(ctx, tx, statementdb.Filter{To: survey.Through})
	if err != nil {
		return err
	}
	unbanked, err := prisonerdb.SumUnbankedCash(ctx, tx, survey.Through)
	if err != nil {
		return err
	}
	survey.Suspense, survey.Unbanked = day.Heap(suspense), day.Heap(unbanked)
	survey.Batches, err = prisonerdb.CountUnfinishedBatches(ctx, tx, survey.Through)
	return err
}
