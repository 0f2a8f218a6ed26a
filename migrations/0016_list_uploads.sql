-- +goose Up

-- Every list that staff upload. Its id is also that of the record that is made from it.
create table list_uploads (
    id             uuid primary key,
    institution_id bigint not null references institutions,
    kind           text not null,
    terms          jsonb not null,                -- the rest of its upload form
    file_name      text not null,
    data           bytea,                         -- null once it has expired, or has been read another way
    options        jsonb not null default '{}',
    reading        jsonb not null default '{}',
    question       jsonb,                         -- why it cannot be read yet
    replaces       uuid,                          -- the reading that an answer supersedes
    subject        text not null default '',      -- of its record's reviews
    uploaded_at    timestamptz not null
);
create index on list_uploads (institution_id, subject) where subject <> '';
create index on list_uploads (uploaded_at) where data is not null;

insert into list_uploads (id, institution_id, kind, terms, file_name, data, uploaded_at)
select id, institution_id, 'roster', to_jsonb(bank_account_id), file_name, data, uploaded_at from rosters;
insert into list_uploads (id, institution_id, kind, terms, file_name, data, options, uploaded_at)
select id, institution_id, 'bills', jsonb_build_object('holder', holder_code, 'side', side), file_name, data, options, uploaded_at from bill_uploads;
drop table rosters, bill_uploads;

-- The columns that staff chose for lists with these headings.
create table list_columns (
    institution_id bigint not null references institutions,
    kind           text not null,
    headings       bytea not null, -- their hash
    columns        jsonb not null,
    primary key (institution_id, kind, headings)
);

-- JSON, kept as text since it is sealed. Empty in a result that was uploaded before there were options.
alter table payout_file_results add column options text not null default '';
