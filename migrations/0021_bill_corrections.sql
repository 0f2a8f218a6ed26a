-- A piece that was entered by mistake is removed, and keeps its history. A face
-- with no other piece is struck, which frees its number for the right face.

-- +goose Up
alter table bill_pieces drop constraint bill_pieces_stock_check,
    add check (stock in ('in', 'out', 'split', 'removed'));

alter table bills add column struck boolean not null default false,
    drop constraint bills_institution_id_number_key;
create unique index on bills (institution_id, number) where not struck;
