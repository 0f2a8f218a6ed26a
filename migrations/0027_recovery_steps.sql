-- +goose Up

-- Who last said, after a loss, how far the receipts on paper go.
alter table cash_counters add column confirmed_at timestamptz, add column confirmed_by text not null default '';

-- Numbers that are on paper and that the books had forgotten. One is entered again once cash_receipts has it.
create table lost_receipts (
    institution_id bigint not null references institutions,
    no             bigint not null,
    listed_at      timestamptz not null,
    voided_by      text not null default '',
    reason         text not null default '',
    primary key (institution_id, no)
);

-- The last balance that staff read at the bank after a loss, where no statement reached that far.
create table seen_balances (
    bank_account_id bigint primary key references bank_accounts,
    balance         bigint not null,
    seen_at         timestamptz not null,
    seen_by         text not null
);
