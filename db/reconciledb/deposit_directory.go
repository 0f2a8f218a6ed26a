package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/statement"
)

// loadDirectory returns what finds the institution's prisoners by what a line says.
func loadDirectory(ctx context.Context, tx *db.Tx, scope scope) (_ *match.Directory, err error) {
	var accounts []ledger.Account
	if scope.toShow {
		accounts, err = ledgerdb.Roll(ctx, tx)
	} else {
		accounts, err = ledgerdb.AccountsWhere(ctx, tx, `a.kind = 'prisoner' order by a.id`)
	}
	if err != nil {
		return nil, err
	}
	subAccounts, err := subAccountSeals.Intact(ctx, tx, selectSubAccounts, tx.Institution())
	if err != nil {
		return nil, err
	}
	return match.NewDirectory(accounts, subAccounts), nil
}

// knownPayers returns the registered payers, and whom the payers of the lines have paid in for.
// The lines are of one bank account, oldest first.
func knownPayers(ctx context.Context, tx *db.Tx, lines []*statement.Stored) (*match.Payers, error) {
	registered, err := payersWhere(ctx, tx, `true`)
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return match.NewPayers(registered, nil), nil
	}
	var numbers, names []string
	for _, line := range lines {
		if line.Account != "" {
			numbers = append(numbers, line.Account)
		} else if !line.Fresh { // a name only ranks, and a fresh line is not shown yet
			names = append(names, line.Name)
		}
	}
	slices.Sort(numbers)
	// The payer's lines are found by account and by name, each term spelled as in its index. The
	// rest is looked up from them, or the planner would rather read every line of those days.
	seen, err := db.All[match.Payer](ctx, tx, `
		with theirs as materialized (
			select l.id from unnest($4::text[]) number, lateral (
				select id from statement_lines
				where account <> '' and account collate "C" = number and bank_account_id = $1 and booked_on >= $2 offset 0) l
			union
			select k.line_id from transactions t, lateral (select line_id from line_links where transaction_id = t.id offset 0) k
			where t.institution_id = $5 and t.kind = 'deposit'
				and left(lower(t.party), 100) collate "C" = any(array(select left(lower(name), 100) from unnest($3::text[]) name where name <> ''))
		)
		select distinct 0, t.to_id, l.name, l.account, '', '' from theirs,
			lateral (select * from statement_lines where id = theirs.id offset 0) l,
			lateral (
				select coalesce((select transaction_id from suspense_credits where line_id = l.id), transaction_id) as id
				from line_links where line_id = l.id offset 0) k,
			lateral (select to_id, state from transactions where id = k.id offset 0) t
		where l.bank_account_id = $1 and l.booked_on >= $2 and l.status in ('deposit', 'assigned') and t.state = 'success' and t.to_id is not null
		order by 2, 3, 4`,
		lines[0].BankAccount, lines[0].BookedOn-match.PayerMemoryDays, names, slices.Compact(numbers), tx.Institution())
	if err != nil {
		return nil, err
	}
	return match.NewPayers(registered, seen), nil
}

func payersWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]match.Payer, error) {
	return payerSeals.Intact(ctx, tx, selectPayers+` and `+condition+` order by p.id`, append([]any{tx.Institution()}, args...)...)
}

// LineRules returns the institution's fee and interest rules.
func LineRules(ctx context.Context, tx *db.Tx) ([]match.Rule, error) {
	return ruleSeals.Intact(ctx, tx, selectRules, tx.Institution())
}
