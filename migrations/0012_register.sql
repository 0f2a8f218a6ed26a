-- +goose Up
create table grades (
    account_id bigint not null references accounts,
    from_day   date not null,
    grade      text not null,
    primary key (account_id, from_day)
);
