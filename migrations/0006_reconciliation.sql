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
