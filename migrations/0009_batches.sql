-- +goose Up
create table batches (
    id              uuid primary key,
    no              bigint generated always as identity,
    institution_id  bigint not null references institutions,
    kind            text not null check (kind in ('wages', 'allowances', 'charges', 'adjustments')),
    title           text not null,
    category        text not null,
    against         text not null,
    file_name       text not null,
    fingerprint     bytea not null,
    made_at         timestamptz not null,
    control_count   bigint not null,
    control_total   bigint not null,
    good_count      bigint not null,
    good_total      bigint not null,
    bad_count       bigint not null,
    bad_total       bigint not null,
    left_out_count  bigint not null,
    left_out_total  bigint not null,
    reserve_percent bigint not null check (reserve_percent between 0 and 100),
    digest          bytea not null,
    state           text not null
        check (state in ('draft', 'in_review', 'posting', 'posted', 'reversing', 'reversed', 'discarded')),
    version         bigint not null,
    maker           text not null,
    posted_on       date,
    reason          text not null,
    failure         text not null,
    seal            bytea not null
);
create index on batches (institution_id, no);
create index on batches (fingerprint);

-- No foreign key, which would cost a query for each line. The batch's sealed digest
-- covers the lines that are posted.
create table batch_lines (
    batch_id       uuid not null,
    row_no         bigint not null,
    number         text not null,
    name           text not null,
    amount         bigint not null,
    category       text not null,
    memo           text not null,
    unreadable     boolean not null,
    typed          text not null,
    typed_category text not null,
    account_id     bigint not null, -- zero for none
    problem        text not null,   -- a message as JSON; empty for none
    left_out       boolean not null,
    primary key (batch_id, row_no)
);

-- The takings that a payout from the canteen account settles.
create table supplier_payments (
    payout_id      uuid primary key,
    institution_id bigint not null references institutions,
    from_day       date not null,
    through_day    date not null check (through_day >= from_day)
);
