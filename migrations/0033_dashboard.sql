-- +goose Up

alter table payouts
    -- It has had a failed compensation or been a dead letter. Unlike their count, this outlasts asking again.
    add column compensation_failed boolean not null default false,
    -- When and why it failed, as a phrase.Message, for the notice to its maker.
    add column failed_at        timestamptz,
    add column failure          jsonb not null default '{}',
    add column notice_dismissed boolean not null default false;
update payouts set compensation_failed = true where compensations > 0 or dead_at is not null;
create index on payouts (institution_id) where compensation_failed;
create index on payouts (institution_id, failed_at) where failed_at is not null;
create index transactions_returns on transactions (institution_id, created_at) where kind = 'return';

alter table bill_exchanges add column failures integer not null default 0; -- calls in a row
