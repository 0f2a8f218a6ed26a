-- +goose Up
create table api_clients (
    id             text collate "C" primary key,
    institution_id bigint not null references institutions,
    public_key     bytea not null,
    may            text[] not null,
    rate_limit     integer not null check (rate_limit > 0),
    added_at       timestamptz not null,
    revoked_at     timestamptz,
    seal           bytea not null
);

-- A nonce belongs to a key, not to a client. The signature does not cover the
-- client's id, so one client's request could be replayed as another with the same key.
create table api_nonces (
    public_key bytea not null,
    nonce      text collate "C" not null,
    signed_at  timestamptz not null,
    primary key (public_key, nonce)
);

-- A batch of payouts for a bank's portal. How far it has got is read from its payouts.
create table payout_files (
    id              uuid primary key,
    no              bigint generated always as identity,
    institution_id  bigint not null references institutions,
    bank_account_id bigint not null references bank_accounts,
    day             date not null,
    count           integer not null check (count > 0),
    total           bigint not null check (total > 0),
    -- The channel's layout at the time, so that a copy has the same columns.
    layout          text not null,
    exported_by     text not null,
    exported_at     timestamptz not null,
    downloads       integer not null default 0,
    seal            bytea not null
);
create index on payout_files (institution_id, no);

-- The key is what keeps a payout from leaving in two files.
create table payout_file_lines (
    payout_id uuid primary key references payouts,
    file_id   uuid not null references payout_files,
    position  integer not null,
    -- The review of the bank's report that it failed.
    review_id uuid references reviews,
    unique (file_id, position)
);

-- What the bank answered, as it was uploaded.
create table payout_file_results (
    id          uuid primary key,
    file_id     uuid not null references payout_files,
    name        text not null,
    digest      bytea not null,
    uploaded_by text not null,
    uploaded_at timestamptz not null,
    applied_at  timestamptz,
    data        bytea not null,
    seal        bytea not null
);
create index on payout_file_results (file_id);
create index on payout_file_results (digest);
