-- +goose Up

-- The rounds in a row whose lines could not be taken, and the days that a file is asked to show in their place.
alter table farm_pulls
    add column failed_rounds  integer not null default 0,
    add column unread_from    date,
    add column unread_through date;
