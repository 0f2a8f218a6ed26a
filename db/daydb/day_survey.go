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
)

// Outlook is what closing a run of days would fix, and what stands in the way.
type Outlook struct {
	Days      []day.Figures
	Checklist day.Checklist
	day.Standing
}

// Survey goes through the checklist for the days that are due, up to the given one.
func Survey(ctx context.Context, tx *db.Tx, through calendar.Day) (outlook Outlook, err error) {
	_, draft, err := draftDue(ctx, tx, through)
	if err != nil {
		return outlook, err
	}
	survey := day.Survey{Through: through}
	for _, day := range draft.days {
		if day.Correction != nil {
			survey.Corrected++
		}
	}
	if survey.Faults, err = draft.faults(ctx, tx); err != nil {
		return outlook, err
	}
	if outlook.Banks, survey.WithoutFigure, err = banks(ctx, tx, through); err != nil {
		return outlook, err
	}
	if survey.Carried, err = carried(ctx, tx); err != nil {
		return outlook, err
	}
	if err := countUndecided(ctx, tx, &survey); err != nil {
		return outlook, err
	}
	if outlook.Unreviewed, err = alone(ctx, tx, draft.days[0].Day, through); err != nil {
		return outlook, err
	}
	if outlook.Transit, err = inTransit(ctx, tx, through); err != nil {
		return outlook, err
	}
	outlook.Days, outlook.Checklist, outlook.Carried = draft.days, survey.Checklist(), survey.Carried
	outlook.Warnings = outlook.Checklist.Warnings()
	return outlook, nil
}

// draftDue returns the last closed day, and the draft of those after it.
func draftDue(ctx context.Context, tx *db.Tx, through calendar.Day) (last day.SignedSheet, _ draft, _ error) {
	due, err := Due(ctx, tx)
	if err == nil {
		err = due.Allows(through)
	}
	if err == nil {
		last, err = lastSheet(ctx, tx, endOfTime)
	}
	if err != nil {
		return last, draft{}, err
	}
	if last.Day != tx.ClosedThrough {
		return last, draft{}, brokenSheet(max(last.Day, tx.ClosedThrough))
	}
	since, err := ledgerdb.RestartedSince(ctx, tx, due.First)
	if err != nil {
		return last, draft{}, err
	}
	worked, err := work(ctx, tx, last.Figures, due.First, through, slices.Collect(maps.Keys(since)), restarted(since).mend(ctx, tx))
	worked.restarted = since
	return last, worked, err
}

// banks returns the latest reconciliations, with the dedicated accounts as one, and counts
// the bank accounts whose balance from the bank is older than the day.
func banks(ctx context.Context, tx *db.Tx, date calendar.Day) (lines []day.Bank, behind int, _ error) {
	accounts, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, 0, err
	}
	runs, err := reconciledb.LatestRuns(ctx, tx)
	var dedicated day.Bank
	for _, account := range accounts {
		run, reconciled := runs[account.ID]
		if max(run.Figure.Day, account.OpeningDate) < date {
			behind++
		}
		if !reconciled {
			continue
		}
		line := &dedicated
		if account.Kind == ledger.Pooled {
			lines = append(lines, day.Bank{Number: account.Number})
			line = &lines[len(lines)-1]
		}
		if line.FigureDay == 0 || run.Figure.Day < line.FigureDay {
			line.FigureDay = run.Figure.Day
		}
		line.GeneralLedger, line.BankBalance = line.GeneralLedger+run.GeneralLedger, line.BankBalance+run.Figure.Balance
		line.NetInTransit, line.Difference, line.Gross = line.NetInTransit+run.NetInTransit, line.Difference+run.Difference, line.Gross+run.Gross
	}
	if dedicated != (day.Bank{}) {
		lines = append(lines, dedicated)
	}
	return lines, behind, err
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
	for _, asked := range pending {
		if tx.Settings.AccountingDay(asked.MadeAt, tx.Zone) <= survey.Through {
			survey.Reviews++
		}
	}
	return err
}
