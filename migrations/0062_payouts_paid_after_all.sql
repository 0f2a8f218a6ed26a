-- +goose Up

-- Once a payout that failed or came back proves to have been paid, the id that its true return would have.
alter table payouts add column return_id uuid;
create index on payouts (return_id) where return_id is not null;
