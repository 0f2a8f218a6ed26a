-- +goose Up

-- Every page counts what is open, so each count reads an index of the open rows alone.
create index transactions_unfinished_by_state on transactions (institution_id, state, created_at) include (kind, amount)
    where state in ('created', 'pending', 'bank_submitted', 'timeout');
create index transactions_openings on transactions (institution_id, day) include (id) where kind = 'opening';
create index payouts_troubled on payouts (institution_id) where trouble <> '{}';

-- A line is weighed against the lines that it could cancel.
create index statement_lines_by_amount on statement_lines (bank_account_id, amount, booked_on);
