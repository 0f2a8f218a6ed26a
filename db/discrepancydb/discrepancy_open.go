// Package discrepancydb keeps the discrepancies. Any area opens one for what it
// finds, and closes it when the cause is gone.
package discrepancydb

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

const findingsPerStatement = 5000

// Open records findings. One that is open already is brought up to date, one that
// a person has ruled on stays closed, and one whose cause has come back reopens.
func Open(ctx context.Context, tx *db.Tx, findings ...discrepancy.Finding) error {
	for chunk := range slices.Chunk(latestOfEach(findings), findingsPerStatement) {
		source, arrays := findingTable.Source(chunk)
		opened, err := db.All[struct {
			ID      discrepancy.ID
			Summary phrase.Message
		}](ctx, tx, `
			with found as (select given.*, $11::bigint as institution_id, $12::timestamptz as now from `+source+`),
			was_open as (select d.id from found join discrepancies d using (bank_account_id, kind, cause) where d.closed_at is null),
			written as (
				insert into discrepancies as d (bank_account_id, kind, cause, amount, unbooked, account_id, transaction_id, line_id,
					summary, evidence, institution_id, opened_at)
				select bank_account_id, kind, cause, amount, unbooked, account_id, transaction_id, line_id,
					summary::jsonb, evidence::jsonb, institution_id, now
				from found
				on conflict (bank_account_id, kind, cause) do update
				set amount = excluded.amount, unbooked = excluded.unbooked, summary = excluded.summary, evidence = excluded.evidence,
					closed_at = null, resolution = '{}', version = d.version + 1
				where not d.ruled and (d.closed_at is not null or (d.amount, d.unbooked, d.summary, d.evidence)
					is distinct from (excluded.amount, excluded.unbooked, excluded.summary, excluded.evidence))
				returning id, summary
			)
			select * from written where id not in (select id from was_open)`, append(arrays, tx.Institution(), tx.Now)...)
		if err != nil {
			return err
		}
		for _, one := range opened {
			tx.Audit(About(one.ID), "discrepancy.opened", phrase.Say("Found: {0}", one.Summary))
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
}}

// asJSON drops the one character that jsonb cannot hold, which a bank may send.
func asJSON[T phrase.Message | []phrase.Fact](words T) string {
	encoded, _ := json.Marshal(words) //nolint:errchkjson // only strings
	return nulEscape.ReplaceAllString(string(encoded), "$1")
}

var nulEscape = regexp.MustCompile(`(\\\\)|\\u0000`)
