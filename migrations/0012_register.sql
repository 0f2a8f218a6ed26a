-- +goose Up
create table grades (
    account_id bigint not null references accounts,
    from_day   date not null,
    grade      text not null,
    seal       bytea not null,
    primary key (account_id, from_day)
);

create table admissions (
    account_id bigint not null references accounts,
    day        date not null,
    primary key (account_id, day)
);

-- Equal names, and the search by amount or payer. Purchases and wages, which are
-- most transactions, are in neither index.
create index accounts_namesakes on accounts (institution_id, replace(lower(normalize(name, NFKC)), ' ', ''));
create index transactions_by_amount on transactions (institution_id, amount, account_id)
    where kind in ('deposit', 'cash', 'receipt', 'assignment', 'payout');
create index transactions_by_party on transactions (institution_id, (left(lower(party), 100) collate "C"))
    where kind in ('deposit', 'cash', 'receipt', 'assignment', 'payout');
create index transactions_received on transactions (to_id, no)
    where to_id <> account_id and kind not in ('purchase', 'charge');

-- A roster between its upload and its import.
create table rosters (
    id              uuid primary key,
    institution_id  bigint not null references institutions,
    bank_account_id bigint not null references bank_accounts,
    file_name       text not null,
    data            bytea not null,
    uploaded_at     timestamptz not null
);

-- Not a sequence, which would lose a number to every rollback.
create table cash_counters (
    institution_id bigint primary key references institutions,
    last_no        bigint not null
);

create table cash_sheets (
    id              uuid primary key,
    no              bigint generated always as identity,
    institution_id  bigint not null references institutions,
    bank_account_id bigint not null references bank_accounts,
    clerk           text not null,
    day             date not null,
    banked_on       date,
    banked          bigint not null default 0,
    slip            text not null default ''
);
create index on cash_sheets (institution_id, no);
create unique index cash_sheets_open on cash_sheets (institution_id, bank_account_id, clerk, day) where banked_on is null;

create table cash_receipts (
    institution_id bigint not null references institutions,
    no             bigint not null,
    transaction_id uuid not null unique,
    sheet_id       uuid not null references cash_sheets,
    primary key (institution_id, no)
);
create index on cash_receipts (sheet_id);
create trigger append_only before update or delete or truncate on cash_receipts
    for each statement execute function refuse_change();

-- The hold with the same id has the terms of collection, and the money.
create table court_orders (
    id             uuid primary key references holds,
    no             bigint generated always as identity,
    institution_id bigint not null references institutions,
    account_id     bigint not null references accounts,
    kind           text not null,
    total          bigint not null check (total > 0),
    to_bank        text not null,
    to_account     text not null,
    to_name        text not null,
    seal           bytea not null
);
create index on court_orders (institution_id, no);
create index on court_orders (account_id);

create table court_payments (
    payout_id uuid primary key,
    order_id  uuid not null references court_orders
);
create index on court_payments (order_id);

create table settlements (
    id             uuid primary key,
    no             bigint generated always as identity,
    institution_id bigint not null references institutions,
    account_id     bigint not null references accounts,
    content        text not null,
    seal           bytea not null
);
create index on settlements (account_id, no);
create trigger append_only before update or delete or truncate on settlements
    for each statement execute function refuse_change();
