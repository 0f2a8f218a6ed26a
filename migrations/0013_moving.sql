-- +goose Up

-- A payout entered in a parallel run is the old system's to pay, so it never has an attempt.
alter table payouts
    add column parallel boolean not null default false,
    add constraint parallel_is_never_sent check (not parallel or attempts = 0);

-- Which system pays for which wing. The highest version is in force.
create table parallel_plans (
    institution_id bigint not null references institutions,
    version        integer not null,
    plan           text not null,
    seal           bytea not null,
    primary key (institution_id, version)
);
create trigger append_only before update or delete or truncate on parallel_plans
    for each statement execute function refuse_change();

-- A spreadsheet of opening balances, as it was handed in.
create table openings (
    id             uuid primary key,
    institution_id bigint not null references institutions,
    terms          jsonb not null,
    file_name      text not null,
    data           bytea not null,
    loaded         boolean not null default false
);

-- The old system's balances at the end of a day, held against ours.
create table comparisons (
    id             uuid primary key,
    no             bigint generated always as identity,
    institution_id bigint not null references institutions,
    day            date not null,
    file_name      text not null,
    maker          text not null,
    made_at        timestamptz not null,
    wings          text[] not null,
    compared       integer not null,
    skipped        integer not null,
    differing      integer not null,
    theirs         bigint not null,
    ours           bigint not null
);
create index on comparisons (institution_id, day, no);

create table comparison_differences (
    comparison_id uuid not null references comparisons,
    position      integer not null,
    kind          text not null,
    number        text not null,
    name          text not null,
    wing          text not null,
    theirs        bigint not null,
    ours          bigint not null,
    in_transit    bigint not null,
    remark        jsonb not null,
    primary key (comparison_id, position)
);
