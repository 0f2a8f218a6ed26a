-- +goose Up

-- What each server finds wrong with itself, so that any server can raise its alerts. A row that is not
-- renewed lapses, as when its server is retired.
create table troubles (
    server  text not null,
    kind    text not null,
    message jsonb not null,
    until   timestamptz not null,
    primary key (server, kind)
);
