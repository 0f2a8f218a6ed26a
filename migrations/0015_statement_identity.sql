-- +goose Up

-- The offset of the bank's clock from UTC, in seconds. 0 stands for the site's zone.
alter table statement_lines add column utc_offset integer not null default 0;
alter table line_sightings add column utc_offset integer not null default 0;

-- The offset that a bank last wrote, which holds for its files that state none.
create table bank_clocks (
    bank_account_id bigint primary key references bank_accounts,
    utc_offset      integer not null
);

alter table statements add column starts_mid_day boolean not null default false;

-- A line that a file left out although it spans the line's day, until a later one shows it.
create table line_omissions (
    line_id bigint primary key,
    file_id bigint not null
);
