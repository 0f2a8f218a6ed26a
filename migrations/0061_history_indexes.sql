-- +goose Up
-- An import asks whom its payers have paid in for lately, at this bank account.
drop index statement_lines_by_payer;
create index statement_lines_by_payer on statement_lines (account collate "C", bank_account_id, booked_on) where account <> '';

-- It also adds up all earlier lines, which the index then does alone.
drop index statement_lines_bank_account_id_booked_on_position_idx;
create index statement_lines_in_order on statement_lines (bank_account_id, booked_on, position) include (amount, status);

-- Each new payout asks whether its payer has any of these, which are few.
create index transactions_doubtful on transactions (account_id) where state = 'timeout' or kind in ('bank_debit', 'sync');

-- These two were found by time alone, among those of every institution. The day's close wants
-- none of the records of postings, which are nearly all of the trail.
drop index entries_in_transit;
create index entries_in_transit on entries (bank_account_id, day) where in_transit <> 0;
create index audit_records_acts on audit_records (institution_id, at) where action not like '%.success';

-- Checks read accounts in pages by id, and the last page went on through every later institution's.
create index on accounts (institution_id, id);
drop index accounts_bank_account_id_idx;
create index on accounts (bank_account_id, id);

-- The close asks of each posting whether an approval made it.
drop index reviews_decided_at_idx1;
create index reviews_approved on reviews (decided_at, institution_id) where state = 'approved';
