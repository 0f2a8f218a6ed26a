-- +goose Up

-- A trade is now named by what it does. A business from before may already have been sent under its old name.
alter table bill_businesses add column trades_named_by_id boolean not null default true;
alter table bill_businesses alter column trades_named_by_id set default false;
