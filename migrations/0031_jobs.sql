-- +goose Up

-- A task at Farm is followed by one job, in place of a lease. The repair job gives one to each open task.
alter table farm_tasks
    drop column leased_until,
    drop column claimed,
    add column job_id        bigint not null default 0,
    add column calling       boolean not null default false,
    add column waiting_since timestamptz; -- its place in the channel's line, while the channel cannot take it
create index on farm_tasks (channel) where calling;
create index on farm_tasks (channel, waiting_since) where waiting_since is not null;

-- River makes its tables after the first of these migrations.
-- +goose StatementBegin
do $$ begin
    if to_regclass('river_job') is not null then
        delete from river_job where queue = 'farm';
        delete from river_queue where name = 'farm';
    end if;
end $$;
-- +goose StatementEnd

-- How each schedule last went. The institution is 0 for work on the whole installation.
create table schedule_runs (
    name           text not null,
    institution_id bigint not null,
    ran_at         timestamptz not null,
    succeeded_at   timestamptz,
    failures       integer not null, -- in a row
    error          text not null,
    primary key (institution_id, name)
);
