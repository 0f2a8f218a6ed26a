package daydb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
)

// Survey goes through the checklist for the days that are due, up to the given one.
func Survey(ctx context.Context, tx *db.Tx, through calendar.Day) (day.Outlook, error) {
	_, draft, err := draftDue(ctx, tx, through)
	if err != nil {
		return day.Outlook{}, err
	}
	outlook, survey := day.Outlook{Days: draft.days}, day.Survey{Through: through}
	for _, figures := range draft.days {
		if figures.Correction != nil {
			survey.Corrected++
		}
	}
	if survey.Faults, err = draft.faults(ctx, tx); err != nil {
		return day.Outlook{}, err
	}
	runs, err := reconciledb.LatestRuns(ctx, tx)
	if err != nil {
		return day.Outlook{}, err
	}
	if outlook.Banks, err = surveyBanks(ctx, tx, &survey, runs); err != nil {
		return day.Outlook{}, err
	}
	if err := countUndecided(ctx, tx, &survey); err != nil {
		return day.Outlook{}, err
	}
	if outlook.Unreviewed, err = unreviewedActs(ctx, tx, draft.days[0].Day, through); err != nil {
		return day.Outlook{}, err
	}
	if outlook.Transit, err = inTransit(ctx, tx, through); err != nil {
		return day.Outlook{}, err
	}
	outlook.Checklist, outlook.Carried = survey.Checklist(), survey.Carried
	outlook.Warnings = outlook.Checklist.Warnings()
	return outlook, nil
}

// draftDue returns the last closed day, and the draft of those after it.
func draftDue(ctx context.Context, tx *db.Tx, through calendar.Day) (day.SignedSheet, draft, error) {
	due, err := dueThrough(ctx, tx, through)
	if err != nil {
		return day.SignedSheet{}, draft{}, err
	}
	last, err := lastSheet(ctx, tx, endOfTime)
	if err != nil {
		return day.SignedSheet{}, draft{}, err
	}
	if last.Day != tx.ClosedThrough {
		return day.SignedSheet{}, draft{}, brokenSheet(max(last.Day, tx.ClosedThrough))
	}
	since, err := ledgerdb.RestartedSince(ctx, tx, due.First)
	if err != nil {
		return day.SignedSheet{}, draft{}, err
	}
	drafted, err := draftDays(ctx, tx, last.Figures, due.First, through, slices.Collect(maps.Keys(since)), restarted(since).corrector(ctx, tx))
	if err != nil {
		return day.SignedSheet{}, draft{}, err
	}
	drafted.restarted = since
	return last, drafted, nil
}

// surveyBanks sums up the runs for a sheet, and notes what the latest reconciliations leave open.
func surveyBanks(ctx context.Context, tx *db.Tx, survey *day.Survey, runs map[ledger.BankAccountID]reconcile.Run) ([]day.Bank, error) {
	accounts, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	latest, err := reconciledb.LatestRuns(ctx, tx)
	if err != nil {
		return nil, err
	}
	banks, _ := day.SumBanks(accounts, runs, survey.Through)
	_, survey.WithoutFigure = day.SumBanks(accounts, latest, survey.Through)
	survey.Carried, err = carried(ctx, tx)
	return banks, err
}

func carried(ctx context.Context, tx *db.Tx) ([]day.Carried, error) {
	open, err := discrepancydb.Where(ctx, tx, `closed_at is null order by id`)
	return db.Map(open, func(d discrepancy.Discrepancy) day.Carried {
		return day.Carried{
			ID: d.ID, Kind: d.Kind, Summary: d.Summary, Amount: d.Amount, Since: tx.Settings.AccountingDay(d.OpenedAt, tx.Zone), Owner: d.Owner,
		}
	}), err
}

func countUndecided(ctx context.Context, tx *db.Tx, survey *day.Survey) error {
	backlogs, err := ledgerdb.Backlogs(ctx, tx)
	if err != nil {
		return err
	}
	for _, backlog := range backlogs {
		if backlog.State == ledger.Timeout {
			survey.UnknownOutcomes = backlog.Count
		}
	}
	pending, err := reviewdb.Where(ctx, tx, `state = 'pending' and kind <> $2`, reviewName)
	if err != nil {
		return err
	}
	for _, asked := range pending {
		if tx.Settings.AccountingDay(asked.MadeAt, tx.Zone) <= survey.Through {
			survey.Reviews++
		}
	}
	return nil
}
