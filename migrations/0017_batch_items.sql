-- +goose Up
alter table batches add column paper jsonb not null default '{}'; -- the other ways in which its file adds up

-- row_no is a line's place in its batch, since row numbers repeat from sheet to sheet.
alter table batch_lines
    add column sheet     text not null default '',
    add column sheet_row bigint not null default 0,      -- zero where it is row_no
    add column stated    boolean not null default false, -- the list gives the reserve
    add column reserve   bigint not null default 0,
    add column house     text not null default '',       -- empty for the batch's own
    add column items     text not null default '';       -- JSON; empty for none
