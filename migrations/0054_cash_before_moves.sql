-- +goose Up

-- The receipts that left the drawer before there were cash moves. Any other must have its first move.
create table cash_before_moves (
    receipt_id     uuid primary key,
    institution_id bigint not null references institutions
);
insert into cash_before_moves
select id, institution_id from transactions t
where kind = 'cash' and not exists (select from cash_moves where receipt_id = t.id and (transaction_id = t.id or kind = 'opening'));
create trigger append_only before update or delete or truncate on cash_before_moves
    for each statement execute function refuse_change();
