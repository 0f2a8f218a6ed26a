-- +goose Up

-- The first day of the month that a batch is for, if the clerk stated one.
alter table batches add column period date;

alter table batch_lines
    add column repeats   text not null default '', -- the numbers of the batches that have this row already
    add column confirmed text not null default ''; -- why it is posted all the same

-- Who uploaded the file. An administrator opens only their own.
alter table openings add column maker text not null default '';
alter table list_uploads add column maker text not null default '';
