-- +goose Up

-- These keep the measures to a recent window. A purchase is in neither.
create index transactions_payouts_by_time on transactions (institution_id, created_at) where kind = 'payout';
create index transactions_deposits on transactions (institution_id, created_at) where kind in ('deposit', 'cash', 'assignment');

create table alert_thresholds (
    institution_id bigint primary key references institutions,
    value          text not null,
    seal           bytea not null
);

create table alerts (
    id             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    kind           text not null,
    cause          text not null,
    message        jsonb not null,
    link           text not null,
    raised_at      timestamptz not null,
    cleared_at     timestamptz
);
create unique index alerts_open on alerts (institution_id, kind, cause) where cleared_at is null;
create index on alerts (institution_id, id);

create table webhook_endpoints (
    id             uuid primary key,
    institution_id bigint not null references institutions,
    url            text not null,
    topics         text[] not null,
    removed        boolean not null,
    -- The audit record up to which the outbox has been filled.
    followed       bigint not null,
    seal           bytea not null
);

-- The outbox, which is also the log. The body is sealed, since it will be signed.
create table webhook_deliveries (
    no             bigint generated always as identity primary key,
    id             uuid not null unique,
    institution_id bigint not null,
    endpoint_id    uuid not null references webhook_endpoints,
    type           text not null,
    body           text not null,
    seal           bytea not null,
    made_at        timestamptz not null,
    state          text not null default 'waiting' check (state in ('waiting', 'delivered', 'failed')),
    tries          integer not null default 0,
    due_at         timestamptz not null,
    result         jsonb not null default '{}'
);
create index webhook_deliveries_due on webhook_deliveries (endpoint_id, due_at) where state = 'waiting';
create index on webhook_deliveries (institution_id, no);
create index on webhook_deliveries (made_at);
