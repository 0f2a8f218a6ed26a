-- +goose Up

-- Cash that never reached the bank, and that a house account has borne.
alter table cash_sheets add column lost bigint not null default 0;

-- The day's close reads a few days of the trail, less what approvals did.
create index on audit_records using brin (at) with (autosummarize = on);
create index on reviews (decided_at);
