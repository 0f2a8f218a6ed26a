-- +goose Up

alter table installation
    -- Which database the books were last known to be the newest in. A copy finds that it is another.
    add column identity      text not null default '',
    add column identity_seal bytea,
    -- Since when a promoted standby has waited for the servers to vouch for it.
    add column doubted_since timestamptz,
    -- The latest time that the clock showed without a leap.
    add column clock_seen    timestamptz;

-- The data directories that keep a record of what they have sent.
create table witnesses (
    name        text primary key,
    sends       bigint not null default 0,
    seen_at     timestamptz,
    vouched_for text not null default ''
);

-- Each sign that an institution's books lack some work, and whether staff have made up for it.
create table losses (
    institution_id bigint not null references institutions,
    sign           text not null,
    cause          text not null,
    known_until    timestamptz not null,
    found_at       timestamptz not null,
    accepted       boolean not null,
    seal           bytea not null,
    primary key (institution_id, sign)
);

-- What a data directory recorded as sent, and the books had forgotten.
create table lost_sends (
    witness        text not null,
    no             bigint not null,
    institution_id bigint not null,
    at             timestamptz not null,
    kind           text not null,
    id             text not null,
    amount         bigint not null,
    primary key (witness, no, kind, id)
);
