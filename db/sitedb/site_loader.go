package sitedb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/site"
)

const maxProblems = 20

// LoadResult counts the entries that a load added, by section.
type LoadResult struct {
	Added map[string]int `json:"added"`
	Known int            `json:"known"`
	// ChangedChannels are known channels that were given other settings.
	ChangedChannels []string `json:"changed_channels,omitempty"`
}

type entry interface{ Origin() site.Entry }

type entryName struct{ Section, Key string }

// A loader remembers each entry as its file gave it, so that an area only has to know how to add one.
type loader struct {
	tx      *db.Tx
	within  map[string]*db.Tx // by institution code
	loaded  map[entryName]map[string]string
	added   []site.Entry
	adopted map[string]bool // by code, the institutions that were there, though no file had listed them
	known   int
	shown   Shown
	changed []string
}

func newLoader(ctx context.Context, tx *db.Tx) (*loader, error) {
	type row struct {
		Section, Key string
		Values       map[string]string
	}
	rows, err := db.All[row](ctx, tx, `select section, key, fields from site_entries`)
	if err != nil {
		return nil, err
	}
	l := &loader{tx: tx, within: map[string]*db.Tx{"": tx}, loaded: map[entryName]map[string]string{}, adopted: map[string]bool{}}
	for _, row := range rows {
		l.loaded[entryName{row.Section, row.Key}] = row.Values
	}
	return l, nil
}

// nowhere is the institution of an entry that belongs to the whole installation.
func nowhere[T any](T) string { return "" }

// addEach calls add for each new entry, within its institution.
func addEach[T entry](ctx context.Context, l *loader, entries []T, institution func(T) string, add func(context.Context, *db.Tx, T) error) error {
	return addGroups(ctx, l, entries, institution, func(ctx context.Context, tx *db.Tx, group []T) error {
		for _, one := range group {
			if err := add(ctx, tx, one); err != nil {
				return placed(one.Origin(), err)
			}
		}
		return nil
	})
}

// addGroups calls add once for each institution, with all of its new entries.
func addGroups[T entry](ctx context.Context, l *loader, entries []T, institution func(T) string, add func(context.Context, *db.Tx, []T) error) error {
	fresh, err := unloaded(l, entries)
	if err != nil {
		return err
	}
	var codes []string
	groups := map[string][]T{}
	for _, one := range fresh {
		code := institution(one)
		if groups[code] == nil {
			codes = append(codes, code)
		}
		groups[code] = append(groups[code], one)
	}
	for _, code := range codes {
		tx, err := l.enter(ctx, code)
		if err != nil {
			return err
		}
		if err := add(ctx, tx, groups[code]); err != nil {
			return err
		}
	}
	return nil
}

// unloaded notes the entries, and returns the new ones. It refuses a known one that the file has changed.
func unloaded[T entry](l *loader, entries []T) (fresh []T, _ error) {
	var problems site.Problems
	for _, one := range entries {
		origin := one.Origin()
		if before, known := l.loaded[entryName{origin.Section, origin.Key}]; known {
			problems = append(problems, origin.Changes(before)...)
			l.known++
		} else {
			fresh = append(fresh, one)
			l.added = append(l.added, origin)
		}
	}
	if len(problems) > 0 {
		return nil, problems[:min(len(problems), maxProblems)]
	}
	return fresh, nil
}

func (l *loader) isLoaded(section, key string) bool {
	_, known := l.loaded[entryName{section, key}]
	return known
}

// enter returns the transaction as the operator of an institution.
func (l *loader) enter(ctx context.Context, code string) (*db.Tx, error) {
	if tx, entered := l.within[code]; entered {
		return tx, nil
	}
	institution, err := admindb.InstitutionByCode(ctx, l.tx, code)
	if err != nil {
		return nil, err
	}
	tx, err := l.tx.As(ctx, access.Operator(institution.ID))
	if err != nil {
		return nil, err
	}
	l.within[code] = tx
	return tx, nil
}

// placed ties an area's refusal to the line that caused it.
func placed(origin site.Entry, err error) error {
	if refusal, ok := fault.As(err); ok && refusal.Kind != fault.KindUnavailable {
		return site.Problems{origin.Problem(refusal.Field, "%s", refusal)}
	}
	return err
}

func (l *loader) finish(ctx context.Context) (LoadResult, error) {
	result := LoadResult{Added: map[string]int{}, Known: l.known, ChangedChannels: l.changed}
	var sections, keys, fields []string
	for _, origin := range l.added {
		values, err := json.Marshal(origin.Values)
		if err != nil {
			return LoadResult{}, err
		}
		sections, keys, fields = append(sections, origin.Section), append(keys, origin.Key), append(fields, string(values))
		if l.adopted[origin.Key] && (origin.Section == "institutions" || origin.Section == "settings") {
			result.Known++
		} else {
			result.Added[origin.Section]++
		}
	}
	_, err := l.tx.Exec(ctx, `
		insert into site_entries (section, key, fields) select * from unnest($1::text[], $2::text[], $3::text[]::jsonb[])`,
		sections, keys, fields)
	return result, err
}
