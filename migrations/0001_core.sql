-- Throughout the schema, money is a bigint of fen, and an actor is the text
-- that access.Actor calls its Ref.

-- +goose Up
-- +goose StatementBegin
create function refuse_change() returns trigger language plpgsql as $$
begin
    raise exception '% is append-only: % is refused', tg_table_name, tg_op;
end $$;
-- +goose StatementEnd

create table installation (
    only_row        boolean primary key default true check (only_row),
    currency        text not null,
    time_zone       text not null,
    key_fingerprint text not null,
    sealing_keys    integer not null default 1
);

create table institutions (
    id             bigint generated always as identity primary key,
    code           text not null unique,
    name           text not null,
    closed_through date,
    -- When the database was found to be older than a checkpoint, until that is accepted.
    behind_since   timestamptz
);

-- Sealed JSON is text and not jsonb, which would change its bytes.
create table settings (
    institution_id bigint not null references institutions,
    version        integer not null,
    value          text not null,
    changed_at     timestamptz not null,
    changed_by     text not null,
    seal           bytea not null,
    primary key (institution_id, version)
);
create trigger append_only before update or delete or truncate on settings
    for each statement execute function refuse_change();

-- institution_id is 0 for what concerns the whole installation.
create table audit_records (
    id             bigint generated always as identity primary key,
    institution_id bigint not null,
    at             timestamptz not null,
    actor          text not null,
    subject        text collate "C" not null,
    action         text not null,
    message        text not null,
    seal           bytea not null
);
create index on audit_records (subject);
create trigger append_only before update or delete or truncate on audit_records
    for each statement execute function refuse_change();

-- Idempotency keys of writes that make no transaction of their own.
create table requests (
    id     uuid primary key,
    digest bytea not null,
    result text not null default ''
);

create table reviews (
    id             uuid primary key,
    no             bigint generated always as identity,
    institution_id bigint not null references institutions,
    kind           text not null,
    subject        text not null,
    amount         bigint not null,
    content        text not null,
    payload        text not null,
    maker          text not null,
    made_at        timestamptz not null,
    state          text not null check (state in ('pending', 'approved', 'rejected', 'withdrawn')),
    decider        text not null default '',
    decided_at     timestamptz,
    reason         text not null default '',
    seal           bytea not null,
    check (state <> 'approved' or decider <> maker)
);
create unique index reviews_one_pending on reviews (institution_id, kind, subject) where state = 'pending';
create index on reviews (institution_id, no);
create index on reviews (subject);

-- Each entry of a site file as it was loaded, to tell a rerun from a change.
create table site_entries (
    section text not null,
    key     text not null,
    fields  jsonb not null,
    primary key (section, key)
);
