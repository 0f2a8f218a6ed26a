-- +goose Up

-- The sheet is text and not jsonb, which would change the bytes that were signed.
create table closed_days (
    institution_id bigint not null references institutions,
    day            date not null,
    sheet          text not null,
    signature      bytea not null,
    primary key (institution_id, day)
);
create trigger append_only before update or delete or truncate on closed_days
    for each statement execute function refuse_change();

-- An account has a row only for the days on which it had an entry. Its balance on
-- any closed day is its last row up to that day.
create table closing_balances (
    account_id     bigint not null,
    day            date not null,
    institution_id bigint not null,
    personal       bigint not null,
    labour         bigint not null,
    frozen         bigint not null,
    book           bigint not null,
    in_transit     bigint not null,
    primary key (account_id, day)
);
create index on closing_balances (institution_id, day);
create trigger append_only before update or delete or truncate on closing_balances
    for each statement execute function refuse_change();

-- The home page's trend reads only the few entries that move money in transit.
create index entries_in_transit on entries (day) where in_transit <> 0;
