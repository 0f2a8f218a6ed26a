// Package discrepancydb keeps the discrepancies. Any area opens one for what it
// finds, and closes it when the cause is gone.
package discrepancydb

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

const findingsPerStatement = 5000

// Open records findings. One that is open already is brought up to date, and one
// whose cause has come back reopens. One that a person has ruled on stays closed,
// unless it now has money that the books lack.
func Open(ctx context.Context, tx *db.Tx, findings ...discrepancy.Finding) error {
	for chunk := range slices.Chunk(latestOfEach(findings), findingsPerStatement) {
		source, arrays := findingTable.With(db.Bytes("seal", func(f *discrepancy.Finding) []byte {
			return seals.Of(tx, discrepancy.Discrepancy{Finding: *f})
		})).Source(chunk)
		written, err := db.All[struct {
			ID      discrepancy.ID
			Summary phrase.Message
			WasOpen bool
			Changed bool
		}](ctx, tx, `
			with found as (select given.*, $13::bigint as institution_id, $14::timestamptz as now from `+source+`),
			was_open as (
				select d.id, d.version from found join discrepancies d using (bank_account_id, kind, cause) where d.closed_at is null),
			written as (
				insert into discrepancies as d (id, bank_account_id, kind, cause, amount, unbooked, account_id, transaction_id, line_id,
					summary, evidence, candidates, seal, institution_id, opened_at) overriding system value
				-- Finding one again uses up no number, so that people see few gaps in them.
				select coalesce((select id from discrepancies known
						where (known.bank_account_id, known.kind, known.cause) = (found.bank_account_id, found.kind, found.cause)),
					nextval('discrepancies_id_seq')), bank_account_id, kind, cause, amount, unbooked, account_id, transaction_id, line_id,
					summary::jsonb, evidence::jsonb, candidates, seal, institution_id, now
				from found
				on conflict (bank_account_id, kind, cause) do update
				set amount = excluded.amount, unbooked = excluded.unbooked, account_id = excluded.account_id,
					transaction_id = excluded.transaction_id, line_id = excluded.line_id, summary = excluded.summary,
					evidence = excluded.evidence, candidates = excluded.candidates, closed_at = null, ruled = false, resolution = '{}',
					seal = excluded.seal,
					opened_at = case when d.closed_at is null then d.opened_at else excluded.opened_at end,
					version = d.version + (d.closed_at is not null or (d.amount, d.transaction_id, d.line_id)
						is distinct from (excluded.amount, excluded.transaction_id, excluded.line_id))::int
				where case
					when d.ruled then excluded.unbooked <> 0
					when d.closed_at is not null then true
					-- The channel's report adds nothing once the statement shows the line.
					when d.line_id is not null and excluded.line_id is null then false
					else (d.amount, d.unbooked, d.line_id, d.summary, d.evidence, d.candidates) is distinct from
						(excluded.amount, excluded.unbooked, excluded.line_id, excluded.summary, excluded.evidence, excluded.candidates)
				end
				returning id, summary, version
			)
			select w.id, w.summary, was.id is not null, coalesce(w.version <> was.version, false)
			from written w left join was_open was using (id)`, append(arrays, tx.Institution(), tx.Now)...)
		if err != nil {
			return err
		}
		var changed []db.Subject
		for _, one := range written {
			if !one.WasOpen {
				tx.Audit(About(one.ID), "discrepancy.opened", phrase.Say("Found: {0}", one.Summary))
			} else if one.Changed {
				tx.Audit(About(one.ID), "discrepancy.changed", phrase.Say("Changed: {0}", one.Summary))
				changed = append(changed, About(one.ID))
			}
		}
		if len(changed) > 0 {
			if err := reviewdb.Void(ctx, tx, phrase.Say("The discrepancy has changed since this was asked for."), changed...); err != nil {
				return err
			}
		}
	}
	return nil
}

// latestOfEach drops twins, since one statement cannot change a row twice.
func latestOfEach(findings []discrepancy.Finding) (distinct []discrepancy.Finding) {
	at := map[discrepancy.Key]int{}
	for _, finding := range findings {
		if i, ok := at[finding.Key]; ok {
			distinct[i] = finding
			continue
		}
		at[finding.Key], distinct = len(distinct), append(distinct, finding)
	}
	return distinct
}

// About is the subject of a discrepancy's timeline.
func About(id discrepancy.ID) db.Subject { return db.About("discrepancy", id) }

var findingTable = db.Table[discrepancy.Finding]{Columns: []db.Column[discrepancy.Finding]{
	db.Int("bank_account_id", func(f *discrepancy.Finding) ledger.BankAccountID { return f.BankAccount }),
	db.Text("kind", func(f *discrepancy.Finding) discrepancy.Kind { return f.Kind }),
	db.Text("cause", func(f *discrepancy.Finding) string { return f.Cause }),
	db.Int("amount", func(f *discrepancy.Finding) money.Amount { return f.Amount }),
	db.Int("unbooked", func(f *discrepancy.Finding) money.Amount { return f.Unbooked }),
	db.IntOrNull("account_id", func(f *discrepancy.Finding) ledger.AccountID { return f.Account }),
	db.ID("transaction_id", func(f *discrepancy.Finding) ref.ID { return f.Transaction }),
	db.IntOrNull("line_id", func(f *discrepancy.Finding) int64 { return f.Line }),
	db.Text("summary", func(f *discrepancy.Finding) string { return asJSON(f.Summary) }),
	db.Text("evidence", func(f *discrepancy.Finding) string { return asJSON(f.Evidence) }),
	db.Text("candidates", func(f *discrepancy.Finding) string { return strings.Join(f.Candidates, " ") }),
}}

// asJSON drops the one character that jsonb cannot hold, which a bank may send.
func asJSON[T phrase.Message | []phrase.Fact](words T) string {
	encoded, _ := json.Marshal(words) //nolint:errchkjson // only strings
	return nulEscape.ReplaceAllString(string(encoded), "$1")
}

var nulEscape = regexp.MustCompile(`(\\\\)|\\u0000`)
