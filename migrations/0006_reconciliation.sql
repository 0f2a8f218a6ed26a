-- +goose Up

-- Money that is on its way to us. It is outside the books until its line arrives.
create table receipts (
    id              uuid primary key,
    no              bigint generated always as identity,
    institution_id  bigint not null references institutions,
    bank_account_id bigint not null references bank_accounts,
    account_id      bigint not null references accounts,
    amount          bigint not null check (amount > 0),
    labour          bigint not null check (labour between 0 and amount),
    reserve         bigint not null check (reserve between 0 and labour),
    carried         boolean not null,
    payer           text not null,
    payer_account   text not null,
    reference       text not null,
    memo            text not null,
    due_on          date,
    state           text not null check (state in ('expected', 'received', 'cancelled')),
    made_on         date not null,
    maker           text not null,
    transaction_id  uuid,
    received_on     date,
    seal            bytea not null,
    check ((state = 'received') = (transaction_id is not null))
);
create index on receipts (institution_id, no);
create index receipts_expected on receipts (bank_account_id) where state = 'expected';

-- The ids of the records that a discrepancy's line may belong to, with spaces between.
alter table discrepancies add column candidates text not null default '';
create index discrepancies_of_bank on discrepancies (bank_account_id) where closed_at is null;

create table discrepancy_documents (
    id             bigint generated always as identity primary key,
    discrepancy_id bigint not null references discrepancies,
    name           text not null,
    sha256         text not null,
    added_by       text not null,
    added_at       timestamptz not null,
    content        bytea not null,
    unique (discrepancy_id, sha256)
);
create trigger append_only before update or delete or truncate on discrepancy_documents
    for each statement execute function refuse_change();

-- Ended payouts are looked up by the amount of a line.
create index transactions_payouts on transactions (bank_account_id, amount, day) where kind = 'payout';

-- Debits that were booked because the bank paid a payout twice, or after it had failed.
create table payout_losses (
    transaction_id uuid primary key,
    payout_id      uuid not null references payouts
);
create index on payout_losses (payout_id);

create table reconciliation_states (
    bank_account_id bigint primary key references bank_accounts,
    -- Something has changed since the last run.
    due             boolean not null default false,
    -- The last reading that can be relied on, and why the very last one could not.
    read_at         timestamptz,
    distrust        jsonb not null default '{}',
    -- What was put right since the last run, for the next one to report.
    repairs         jsonb not null default '[]'
);

create table reconciliations (
    id                 bigint generated always as identity primary key,
    institution_id     bigint not null references institutions,
    bank_account_id    bigint not null references bank_accounts,
    day                date not null,
    at                 timestamptz not null,
    actor              text not null,
    repeats            integer not null default 0,
    checked_at         timestamptz not null,
    general_ledger     bigint not null,
    bank_balance       bigint not null,
    net_in_transit     bigint not null,
    difference         bigint not null,
    gross              bigint not null,
    open_discrepancies integer not null,
    figure_day         date,
    figure_opening     boolean not null,
    figure_read_at     timestamptz,
    verified_from      date,
    items              jsonb not null,
    repairs            jsonb not null,
    check (general_ledger = bank_balance + net_in_transit + difference)
);
create index on reconciliations (bank_account_id, id);
create index on reconciliations (institution_id, day);
