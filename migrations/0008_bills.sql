-- Commercial bills: the inventory, the businesses and the gateway.
--
-- The exclusion constraints compare keys as one-value ranges, which GiST can
-- index without the btree_gist extension.

-- +goose Up
create table bill_holders (
    id              bigint generated always as identity primary key,
    institution_id  bigint not null references institutions,
    code            text not null,
    name            text not null,
    bank_account_id bigint not null references bank_accounts,
    seal            bytea not null,
    unique (institution_id, code)
);

create table bills (
    id             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    number         text collate "C" not null check (number ~ '^\d{30}$'),
    type           text not null,
    drawer         text not null,
    payee          text not null,
    acceptor       text not null,
    acceptor_key   text not null,
    issued_on      date not null,
    matures_on     date not null check (matures_on > issued_on),
    splittable     boolean not null,
    no_transfer    boolean not null,
    -- The latest flag, which a piece that arrives later takes on.
    risk           text not null default 'RS00',
    risk_at        timestamptz,
    unique (institution_id, number)
);

-- A bill that cannot be split has the range from 1 to its amount.
create table bill_pieces (
    id             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    parent_id      bigint references bill_pieces,
    bill_id        bigint not null references bills,
    holder_id      bigint not null references bill_holders,
    side           text not null check (side in ('receivable', 'payable', 'security')),
    range_start    bigint not null check (range_start >= 1),
    range_end      bigint not null check (range_end >= range_start),
    amount         bigint generated always as (range_end - range_start + 1) stored,
    available      bigint not null check (available between 0 and range_end - range_start + 1),
    status         text not null,
    circulation    text not null,
    risk           text not null,
    stock          text not null check (stock in ('in', 'out', 'split')),
    resume         text not null default '',
    refused_on     date,
    seal           bytea not null,
    check (stock = 'in' or available = 0),
    -- A unit has one owner, but a drawer and an acceptor may both owe it.
    constraint bill_pieces_no_overlap exclude using gist (
        int8range(bill_id, bill_id, '[]') with &&,
        (case side when 'receivable' then int8range(0, 0, '[]') when 'payable' then int8range(holder_id, holder_id, '[]')
            else int8range(-1, -1, '[]') end) with &&,
        int8range(range_start, range_end, '[]') with &&
    ) where (stock = 'in')
);
create index on bill_pieces (bill_id);
create index on bill_pieces (parent_id) where parent_id is not null;
create index on bill_pieces (institution_id, holder_id) where stock = 'in';

-- Every state that a piece has been in, with who brought it about and why.
create table bill_history (
    id          bigint generated always as identity primary key,
    piece_id    bigint not null references bill_pieces,
    at          timestamptz not null,
    actor       text not null,
    event       text not null,
    status      text not null,
    circulation text not null,
    risk        text not null,
    stock       text not null,
    business_id uuid,
    reason      text not null
);
create index on bill_history (piece_id, id);
create trigger append_only before update or delete or truncate on bill_history
    for each statement execute function refuse_change();

create table bill_endorsements (
    id          bigint generated always as identity primary key,
    bill_id     bigint not null references bills,
    range_start bigint not null,
    range_end   bigint not null,
    kind        text not null,
    from_name   text not null,
    to_name     text not null,
    signed_on   date not null,
    no_transfer boolean not null
);
create index on bill_endorsements (bill_id);
create trigger append_only before update or delete or truncate on bill_endorsements
    for each statement execute function refuse_change();

-- A lock has a range and a trade once its business is approved.
create table bill_locks (
    id          bigint generated always as identity primary key,
    piece_id    bigint not null references bill_pieces,
    business_id uuid not null,
    amount      bigint not null check (amount > 0),
    range_start bigint,
    range_end   bigint,
    trade_id    uuid,
    made_at     timestamptz not null,
    ended_at    timestamptz,
    check (num_nulls(range_start, range_end, trade_id) in (0, 3)),
    check (range_end - range_start + 1 = amount),
    constraint bill_locks_no_overlap exclude using gist (
        int8range(piece_id, piece_id, '[]') with &&,
        int8range(range_start, range_end, '[]') with &&
    ) where (ended_at is null and range_start is not null)
);
create index on bill_locks (piece_id);
create index on bill_locks (business_id) where ended_at is null;
create unique index on bill_locks (trade_id) where ended_at is null;

-- A portal's export between its preview and its import.
create table bill_uploads (
    id             uuid primary key,
    institution_id bigint not null references institutions,
    holder_code    text not null,
    side           text not null,
    options        jsonb not null,
    file_name      text not null,
    data           bytea not null,
    uploaded_at    timestamptz not null
);

create table bill_holidays (
    institution_id bigint not null references institutions,
    day            date not null,
    working        boolean not null,
    name           text not null,
    primary key (institution_id, day)
);

create table bill_requests (
    id             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    ref            text not null,
    holder_id      bigint not null references bill_holders,
    kind           text not null,
    from_party     jsonb not null,
    face           jsonb not null,
    range_start    bigint not null,
    range_end      bigint not null,
    terms          jsonb not null,
    interest       bigint not null,
    back           jsonb,
    state          text not null check (state in ('waiting', 'signed', 'rejected', 'withdrawn')),
    business_id    uuid,
    origin_id      uuid,
    received_at    timestamptz not null,
    seal           bytea not null,
    unique (institution_id, ref)
);

-- no has no gaps, since it is printed on vouchers.
create table bill_businesses (
    id             uuid primary key,
    no             bigint not null,
    institution_id bigint not null references institutions,
    holder_id      bigint not null references bill_holders,
    kind           text not null,
    state          text not null,
    counterparty   jsonb not null,
    amount         bigint not null check (amount > 0),
    terms          jsonb not null,
    draft          jsonb not null,
    request_id     bigint references bill_requests,
    signs          boolean not null,
    paid_how       text not null default '',
    withdrawing    boolean not null default false,
    by_portal      boolean not null default false,
    maker          text not null,
    made_at        timestamptz not null
);
create unique index on bill_businesses (institution_id, no);
create unique index bill_businesses_one_answer on bill_businesses (request_id) where state in ('awaiting_review', 'underway');

-- What was applied for. The locks themselves move on as pieces split.
create table bill_lines (
    business_id uuid not null references bill_businesses,
    piece_id    bigint not null references bill_pieces,
    amount      bigint not null,
    primary key (business_id, piece_id)
);

create table bill_trades (
    id          uuid primary key,
    no          bigint generated always as identity,
    business_id uuid not null references bill_businesses,
    bill_id     bigint references bills,
    range_start bigint not null,
    range_end   bigint not null,
    interest    bigint not null,
    state       text not null check (state in ('sent', 'confirmed', 'refused', 'signed', 'rejected', 'withdrawn')),
    reason      text not null default '',
    moved_at    timestamptz not null,
    receipt_id  uuid references receipts,
    payout_id   uuid references payouts,
    owing       boolean not null default false,
    queries     integer not null default 0,
    query_at    timestamptz,
    seal        bytea not null
);
create index on bill_trades (business_id);
create index on bill_trades (query_at) where query_at is not null;

-- An institution with no row here is in portal mode. Times are in nanoseconds.
create table bill_exchanges (
    institution_id  bigint primary key references institutions,
    member          text not null,
    base_url        text not null,
    api_key_env     text not null,
    request_timeout bigint not null,
    poll_every      bigint not null,
    query_after     bigint not null,
    polled_at       timestamptz,
    failure         text not null default '',
    seal            bytea not null
);

-- The outbox and the inbox. due_at is when to send a message, or to try a parked one again.
create table bill_messages (
    no             bigint generated always as identity primary key,
    institution_id bigint not null references institutions,
    incoming       boolean not null,
    id             text not null,
    at             timestamptz not null,
    type           text not null,
    trade          text not null,
    state          text not null,
    tries          integer not null default 0,
    due_at         timestamptz,
    reason         jsonb not null default '{}',
    body           bytea not null,
    seal           bytea not null,
    unique (institution_id, incoming, id)
);
create index on bill_messages (institution_id, trade);
create index on bill_messages (institution_id, state, no) where state in ('queued', 'parked');
