-- +goose Up

-- A suspect payout may have been paid already. The mark only keeps it out of the queues and puts it
-- on the lists: a channel looks for itself before it sends, so the mark needs no seal.
alter table payouts add column suspect boolean not null default false;
create index on payouts (institution_id) where suspect;
