package monitordb

import (
	"context"
	"net/url"
	"time"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
)

// search gathers an institution's findings.
type search struct {
	tx     *db.Tx
	limits monitor.Thresholds
	found  []monitor.Finding
}

func findings(ctx context.Context, tx *db.Tx) ([]monitor.Finding, error) {
	limits, err := Thresholds(ctx, tx)
	if err != nil {
		return nil, err
	}
	s := &search{tx: tx, limits: limits}
	for _, check := range []func(context.Context) error{
		s.rates, s.longInTransit, s.deadLetters, s.discrepancies, s.channels, s.statements, s.days, s.webhooks,
		s.onePayer, s.manyPayers, s.onePayee, s.backups, s.troubles, s.behind, s.failingWork,
	} {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	return s.found, nil
}

func (s *search) add(kind monitor.Kind, cause, link string, text phrase.Text, args ...any) {
	s.found = append(s.found, monitor.Finding{Kind: kind, Cause: cause, Link: link, Message: phrase.Say(text, args...)})
}

func (s *search) rates(ctx context.Context) error {
	measures, err := Measure(ctx, s.tx, monitor.Week)
	if err != nil {
		return err
	}
	s.found = append(s.found, measures.Findings(s.limits)...)
	return nil
}

func (s *search) longInTransit(ctx context.Context) error {
	hours := s.limits.Of(monitor.TransitHours)
	late, err := db.Values[ref.ID](ctx, s.tx, `select id from transactions t where `+inTransit+` and created_at < $2 order by no limit $3`,
		s.tx.Institution(), s.tx.Now.Add(-time.Duration(hours)*time.Hour), monitor.MaxOfKind)
	if err != nil {
		return err
	}
	for _, id := range late {
		s.add(monitor.LongInTransit, id.String(), "/transactions/"+id.String(), "Payout {0} has been in transit for over {1|hour|hours}.", id.Short(), hours)
	}
	return nil
}

func (s *search) deadLetters(ctx context.Context) error {
	dead, err := db.Values[ref.ID](ctx, s.tx, `
		select id from transactions t join payouts p using (id) where `+inTransit+` and dead_at is not null order by dead_at, no limit $2`,
		s.tx.Institution(), monitor.MaxOfKind)
	if err != nil {
		return err
	}
	for _, id := range dead {
		s.add(monitor.DeadLetter, id.String(), "/transactions/"+id.String(), "Bursar has stopped trying to settle payout {0}. It needs a person.", id.Short())
	}
	return nil
}

func (s *search) discrepancies(ctx context.Context) error {
	days := s.limits.Of(monitor.OpenDays)
	old, err := db.Values[string](ctx, s.tx, `
		select d.id::text from discrepancies d where institution_id = $1 and closed_at is null and opened_at < $2 order by d.id limit $3`,
		s.tx.Institution(), s.tx.Now.AddDate(0, 0, -days), monitor.MaxOfKind)
	if err != nil {
		return err
	}
	for _, id := range old {
		s.add(monitor.OldDiscrepancy, id, "/discrepancies/"+id, "Discrepancy {0} has been open for over {1|day|days}.", id, days)
	}
	return nil
}

func (s *search) channels(ctx context.Context) error {
	paused, err := db.Values[string](ctx, s.tx, `
		select distinct b.channel from bank_accounts b join farm_pauses p using (channel)
		where b.institution_id = $1 and (p.whole_channel or p.device = b.device_code)`, s.tx.Institution())
	if err != nil {
		return err
	}
	for _, code := range paused {
		s.add(monitor.PausedChannel, code, "/channels", "Channel {0}, or a device of it, is paused. Its payouts wait.", code)
	}
	for _, pause := range s.tx.Settings.Pauses {
		s.found = append(s.found, monitor.Finding{Kind: monitor.PausedChannel, Cause: "switch " + string(pause.Scope), Message: pause.Scope.Effect()})
	}
	return nil
}

func (s *search) statements(ctx context.Context) error {
	banks, err := ledgerdb.BankAccounts(ctx, s.tx)
	if err != nil {
		return err
	}
	latest, err := reconciledb.LatestRuns(ctx, s.tx)
	if err != nil {
		return err
	}
	for _, bank := range banks {
		if day, overdue := reconcile.Overdue(bank, latest[bank.ID].Figure, s.tx.Day, s.tx.Settings); overdue {
			s.add(monitor.OverdueStatement, bank.Number, "/bank-accounts/"+url.PathEscape(bank.Number),
				"The bank’s last figure for {0} is of {1}.", bank.Number, day)
		}
	}
	return nil
}

func (s *search) days(ctx context.Context) error {
	due, err := daydb.Due(ctx, s.tx)
	if err != nil {
		return err
	}
	if due.Count() > s.limits.Of(monitor.UnclosedDays) {
		s.add(monitor.DaysUnclosed, "", "/days", "No day from {0} on has been closed.", due.First)
	}
	return nil
}

func (s *search) webhooks(ctx context.Context) error {
	failing, err := db.Values[string](ctx, s.tx, `
		select distinct url from webhook_endpoints e where institution_id = $1 and not removed
			and exists (select from webhook_deliveries where endpoint_id = e.id and state = 'waiting' and tries > $2)`, s.tx.Institution(), monitor.WebhookTries)
	if err != nil {
		return err
	}
	for _, address := range failing {
		s.add(monitor.FailingWebhook, address, "/webhooks", "Messages to {0} keep failing.", address)
	}
	return nil
}

func (s *search) backups(ctx context.Context) error {
	state, err := BackupState(ctx, s.tx)
	if err != nil {
		return err
	}
	s.found = append(s.found, state.Findings(s.tx.Now)...)
	return nil
}
