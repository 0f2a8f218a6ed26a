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
