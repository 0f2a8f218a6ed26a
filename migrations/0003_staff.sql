-- +goose Up
create table staff (
    id             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    login          text not null unique,
    role           text not null check (role in ('clerk', 'supervisor', 'auditor', 'admin')),
    active         boolean not null,
    -- Raising it ends the member's sessions.
    generation     integer not null,
    password_hash  text not null,
    -- When the password was issued, until the member chooses their own.
    issued_at      timestamptz,
    -- Encrypted; empty without an authenticator.
    totp_secret    bytea not null,
    totp_last_step bigint not null,
    seal           bytea not null
);

-- The key is a keyed hash of the login as typed, which may be a mistyped password.
create table sign_in_attempts (
    login_key uuid primary key,
    attempts  integer not null,
    since     timestamptz not null
);
create index on sign_in_attempts (since);

-- In the form that scs expects. A token is stored as its hash.
create table sessions (
    token  text primary key,
    data   bytea not null,
    expiry timestamptz not null
);
create index on sessions (expiry);

-- A request in flight writes its session back, even after a sign-out has deleted it.
create table sign_outs (
    session uuid primary key,
    at      timestamptz not null
);
