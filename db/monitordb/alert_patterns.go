package monitordb

import (
	"context"
	"net/url"

	"bursar/db"
	"bursar/domain/monitor"
)

// A payer is known by name alone: cash has no account, and not every bank shows one.
const recentDeposits = `
	from transactions t join accounts a on a.id = t.account_id and a.kind = 'prisoner'
	where t.institution_id = $1 and t.kind in ('deposit', 'cash', 'assignment') and t.created_at >= $2
		and t.state = 'success' and t.party <> ''`

// crowd is someone who has dealt with many others, and the first few of those.
type crowd struct {
	Who     string
	Count   int
	Samples string
}

// crowds groups a week's rows by who, and returns the groups with more distinct others than the threshold.
func (s *search) crowds(ctx context.Context, who, other, rows string, most monitor.Threshold) ([]crowd, error) {
	return db.All[crowd](ctx, s.tx, `
		select `+who+`, count(distinct `+other+`), array_to_string((array_agg(distinct `+other+`))[:10], ', ') `+rows+`
		group by 1 having count(distinct `+other+`) > $3 order by min(t.no) limit $4`,
		s.tx.Institution(), s.tx.Now.Add(-monitor.Week), s.limits.Of(most), monitor.MaxOfKind)
}

func (s *search) onePayer(ctx context.Context) error {
	payers, err := s.crowds(ctx, "t.party", "a.number", recentDeposits, monitor.PayerPrisoners)
	if err != nil {
		return err
	}
	for _, payer := range payers {
		s.add(monitor.OnePayer, payer.Who, "", "{0} paid {1} prisoners in 7 days, among them {2}.", payer.Who, payer.Count, payer.Samples)
	}
	return nil
}

func (s *search) manyPayers(ctx context.Context) error {
	accounts, err := s.crowds(ctx, "a.number", "t.party", recentDeposits, monitor.PrisonerPayers)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		s.add(monitor.ManyPayers, account.Who, "/accounts/"+url.PathEscape(account.Who),
			"Account {0} had deposits from {1} payers in 7 days, among them {2}.", account.Who, account.Count, account.Samples)
	}
	return nil
}

func (s *search) onePayee(ctx context.Context) error {
	payees, err := s.crowds(ctx, "p.to_account", "a.number", `
		from transactions t join payouts p using (id) join accounts a on a.id = t.account_id and a.kind = 'prisoner'
		where t.institution_id = $1 and t.kind = 'payout' and t.created_at >= $2 and t.state <> 'failed'`, monitor.PayeePrisoners)
	if err != nil {
		return err
	}
	for _, payee := range payees {
		s.add(monitor.OnePayee, payee.Who, "", "{1} prisoners paid out to {0} in 7 days, among them {2}.", payee.Who, payee.Count, payee.Samples)
	}
	return nil
}
