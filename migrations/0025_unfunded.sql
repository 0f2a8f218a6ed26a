-- +goose Up

-- What a court order has in transit of credits that have since been taken back.
alter table holds add column unfunded bigint not null default 0 check (unfunded >= 0);

create index on payout_files (id) where downloads = 0;
