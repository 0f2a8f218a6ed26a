-- +goose Up

-- Channels belong to the installation. Their settings are sealed, since they say
-- where the API key is sent.
create table channels (
    code     text primary key,
    kind     text not null check (kind in ('farm', 'file')),
    settings text not null,
    seal     bytea not null
);

-- A payout's state and money are its transaction's. This is the rest of it.
create table payouts (
    id              uuid primary key,
    institution_id  bigint not null references institutions,
    bank_account_id bigint not null references bank_accounts,
    channel         text not null references channels,
    to_bank         text not null,
    to_account      text not null,
    to_name         text not null,
    approved        boolean not null,
    attempts        integer not null default 0,
    seal            bytea not null,
    -- The timer, which runs from the first send.
    timeout_at      timestamptz,
    compensations   integer not null default 0,
    dead_at         timestamptz,
    -- Why it has not ended yet, as a phrase.Message.
    trouble         jsonb not null default '{}'
);
create index on payouts (institution_id, to_account);

create table payout_attempts (
    payout_id        uuid not null references payouts,
    number           integer not null,
    key              text not null unique,
    standing         text not null check (standing in ('open', 'working', 'unclear', 'paid', 'void')),
    open_sends       integer not null default 0 check (open_sends >= 0),
    sent_at          timestamptz,
    ended_at         timestamptz,
    stopped          boolean not null default false,
    missing_since    timestamptz,
    missing_at       timestamptz,
    task_id          text not null default '',
    reference        text not null default '',
    fingerprint      text not null default '',
    pre_fingerprints text[] not null default '{}',
    seal             bytea not null,
    primary key (payout_id, number)
);
create unique index payout_attempts_one_live on payout_attempts (payout_id) where standing <> 'void';

create table payees (
    id             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    account_id     bigint not null references accounts,
    bank           text not null,
    number         text not null,
    name           text not null,
    saved_by       text not null,
    saved_at       timestamptz not null,
    seal           bytea not null,
    unique (account_id, bank, number)
);

-- A Farm channel's rate limit and breaker, which all servers share.
create table farm_links (
    channel             text primary key references channels,
    next_call_at        timestamptz not null default '-infinity',
    failures            integer not null default 0,
    retry_at            timestamptz not null default '-infinity',
    last_failure        text not null default '',
    answered_at         timestamptz,
    called_back_at      timestamptz,
    callback_refused_at timestamptz
);

create table farm_pauses (
    channel       text not null references channels,
    device        text not null,
    reason        text not null,
    whole_channel boolean not null,
    -- A task ended with this fault, so only one that ends without it lifts it.
    from_task     boolean not null,
    since         timestamptz not null,
    probes        integer not null default 0,
    primary key (channel, device)
);

-- One row for each task at Farm that we order or hear of. It is also the queue:
-- a row needs a call at due_at, and a server has it in hand until leased_until.
create table farm_tasks (
    id              bigint generated always as identity primary key,
    institution_id  bigint not null, -- 0 for a probe, or a task that we did not order
    channel         text not null references channels,
    device          text not null,
    purpose         text not null,
    bank_account_id bigint references bank_accounts,
    payout_id       uuid references payouts,
    attempt         integer not null,
    number          integer not null, -- of a verification or a page
    request         jsonb not null,
    created_at      timestamptz not null,
    task_id         text not null default '',
    unanswered      boolean not null default false,
    look_up         boolean not null default false,
    conflict        boolean not null default false,
    outcome         text not null default '',
    tries           integer not null default 0,
    due_at          timestamptz,
    hinted          boolean not null default false,
    leased_until    timestamptz,
    claimed         boolean not null default false
);
create index farm_tasks_due on farm_tasks (channel, due_at) where due_at is not null;
create index farm_tasks_leased on farm_tasks (channel) where leased_until is not null;
create index on farm_tasks (channel, task_id);
create index on farm_tasks (bank_account_id) where due_at is not null;
create unique index on farm_tasks (payout_id, attempt, purpose, number);
create unique index farm_tasks_one_foreign on farm_tasks (channel, task_id) where purpose = 'foreign';

-- Evidence: each call with its answer, and each callback. A send is recorded
-- before it leaves.
create table farm_calls (
    id       bigint generated always as identity primary key,
    task     bigint not null references farm_tasks on delete cascade,
    kind     text not null check (kind in ('send', 'look_up', 'callback')),
    at       timestamptz not null,
    request  text not null,
    status   integer not null default 0,
    body     text not null default '',
    detail   text not null default '',
    reply    text not null default '',
    -- How often the same look-up got the same answer, and when last.
    times    integer not null default 1,
    last_at  timestamptz not null
);
create index on farm_calls (task, id);

create table farm_pulls (
    bank_account_id bigint primary key references bank_accounts,
    ordered_at      timestamptz not null,
    pulled_at       timestamptz,
    -- The newest line with no gap behind it that is not on record, and the one
    -- that takes its place once the pulls under way have reached back to it.
    anchor          text not null default '',
    anchor_day      date,
    next_anchor     text not null default '',
    next_anchor_day date,
    -- Days that only a statement file can vouch for, and the fingerprint of the line at which pulls resume.
    gap_from        date,
    gap_through     date,
    gap_before      text not null default '',
    trouble         jsonb not null default '{}'
);
