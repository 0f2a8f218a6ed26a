-- +goose Up

-- How the daily backups stand. It has one row.
create table backups (
    only_row          boolean primary key default true check (only_row),
    -- Since when a server has been making them. Null for a site that runs its own PostgreSQL.
    since             timestamptz,
    file              text not null default '',
    made_at           timestamptz,
    outside           boolean not null default false,
    failed            boolean not null default false,
    proved_file       text not null default '',
    proved_at         timestamptz,
    proof_failed      boolean not null default false,
    keys_confirmed_at timestamptz
);

insert into backups default values;
