-- +goose Up

-- Empty until the member is named.
alter table staff add column name text not null default '';

-- Those besides its maker who had a hand in a request, and so cannot decide it.
alter table reviews add column shapers text[] not null default '{}';
create index on reviews (decided_at) where state = 'approved';

-- Whoever uploaded the file, or answered a question on the way to this reading.
alter table list_uploads add column prepared_by text[] not null default '{}';
create index list_uploads_by_subject on list_uploads (subject) where subject <> '';

-- The reviewer whose approval posted it.
alter table transactions add column approver text not null default '';
