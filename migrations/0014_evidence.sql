-- +goose Up

-- summary is the bank's own word for a line, where its file keeps that apart from the payer's.
alter table line_sightings add column summary text not null default '';
alter table statement_lines
    add column summary  text not null default '',
    -- The clues on which it was booked.
    add column why      text not null default '',
    -- Shared by lines that were booked together, and so are undone together.
    add column match_id uuid,
    -- Counts its bookings that were undone or replaced.
    add column round    integer not null default 0;
create index on statement_lines (match_id) where match_id is not null;

alter table line_rules
    drop constraint line_rules_kind_check,
    add check (kind in ('fee', 'interest', 'wage'));

create index on receipts (transaction_id) where transaction_id is not null;

-- Lines that were booked before clues were kept. Each is weighed once: the row goes if the
-- evidence bears the booking out, and otherwise gets a doubt and waits for a person to check it.
create table earlier_lines (
    line_id         bigint primary key,
    institution_id  bigint not null,
    bank_account_id bigint not null,
    doubt           jsonb
);
create index on earlier_lines (bank_account_id, line_id) where doubt is null;
insert into earlier_lines
select l.id, l.institution_id, l.bank_account_id from statement_lines l
where l.status in ('deposit', 'payout', 'receipt', 'return', 'fee', 'interest')
  and not exists (select from discrepancies d where d.line_id = l.id and d.ruled);
