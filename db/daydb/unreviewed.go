package daydb

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// noApprovalSQL is the condition that no approval did what an actor is recorded for at an instant.
// An approval and all that it does share one transaction, and so one instant.
func noApprovalSQL(actor, at string) string {
	return `not exists (select from reviews r where r.institution_id = $1 and r.decided_at = ` + at +
		` and r.state = 'approved' and ` + actor + ` in (r.decider, r.maker))`
}

// unreviewedActs returns what people and programs did with no review in a run of days.
func unreviewedActs(ctx context.Context, tx *db.Tx, from, through calendar.Day) ([]day.UnreviewedAct, error) {
	posted, err := unreviewedPostings(ctx, tx, from, through)
	if err != nil {
		return nil, err
	}
	recorded, err := unreviewedRecords(ctx, tx, from, through)
	if err != nil {
		return nil, err
	}
	acts := day.SumUnreviewed(append(posted, recorded...))
	slices.SortStableFunc(acts, func(a, b day.UnreviewedAct) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Actor, b.Actor))
	})
	return acts, nil
}

func unreviewedPostings(ctx context.Context, tx *db.Tx, from, through calendar.Day) ([]day.UnreviewedAct, error) {
	// A payout is reviewed after it is made, and a batch's rows before. A hold's share of a credit is nobody's act.
	made := `t.institution_id = $1 and t.day between $2 and $3 and t.kind = any($4) and t.maker <> $5
		and (t.original_id is null or t.kind not in ('freeze', 'release'))
		and (t.batch_id is null or t.kind = 'cash') and ` + noApprovalSQL("t.maker", "t.created_at") + `
		and (t.kind <> 'payout' or not exists (select from reviews
			where subject = 'transaction:' || replace(t.id::text, '-', '') and kind = 'payout' and state = 'approved'))`
	system := access.System(tx.Institution()).Ref
	type sum struct {
		day.UnreviewedAct
		kind ledger.Kind
	}
	row := db.Row[sum](func(s *sum) db.Fields {
		return db.Fields{
			db.Into(`day`, &s.Day), db.Into(`maker`, &s.Actor), db.Into(`kind`, &s.kind),
			db.Into(`count(*)`, &s.Count), db.Into(`sum(amount)::bigint`, &s.Amount),
		}
	})
	sums, err := db.Collect(ctx, tx, row.Scan, `select `+row.SQL()+` from transactions t where `+made+` group by 1, 2, 3 order by 1, 2, 3`,
		tx.Institution(), from, through, day.KindsUnder(day.Summed), system)
	if err != nil {
		return nil, err
	}
	acts := db.Map(sums, func(s sum) day.UnreviewedAct {
		filter := url.Values{"kind": {string(s.kind)}, "from": {s.Day.String()}, "to": {s.Day.String()}}
		s.Act, s.Link = s.kind.Label(), "/transactions?"+filter.Encode()
		return s.UnreviewedAct
	})
	listed, err := ledgerdb.TransactionsWhere(ctx, tx, made+` order by t.no`, from, through, day.KindsUnder(day.Listed), system)
	if err != nil {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(listed, func(t ledger.Transaction) ledger.AccountID { return t.Account })...)
	if err != nil {
		return nil, err
	}
	for _, t := range listed {
		what := accounts[t.Account].Title()
		if particulars := strings.Join(strings.Fields(t.Party+" "+t.Reference+" "+t.Memo), " "); particulars != "" {
			what = phrase.Say("{0} ({1})", what, particulars)
		}
		acts = append(acts, day.UnreviewedAct{
			Day: t.Day, Actor: t.Maker, Act: t.Kind.Label(), What: what, Count: 1, Amount: t.Amount, Link: "/transactions/" + t.ID.String(),
		})
	}
	return acts, nil
}

// pages are where the subjects of audit records are shown.
var pages = map[string]string{"transaction": "/transactions/", "cash_sheet": "/cash/sheets/", "receipt": "/receipts/", "batch": "/batches/", "standing_order": "/standing-orders/"}

func unreviewedRecords(ctx context.Context, tx *db.Tx, from, through calendar.Day) (acts []day.UnreviewedAct, _ error) {
	type record struct {
		At                     time.Time
		Actor, Action, Subject string
		Message                phrase.Message
		Account, Name          string
	}
	byAction := day.ActsByAction()
	// After the cut-off, an accounting day begins on the date before. An extension is recorded
	// for the hold and again for its account. Postings are left out as the index spells it.
	records, err := db.All[record](ctx, tx, `
		select e.at, e.actor, e.action, e.subject, e.message::json, coalesce(a.number, ''), coalesce(a.name, '')
		from audit_records e left join accounts a on a.id = substring(e.subject from '^account:(\d+)$')::bigint
		where e.institution_id = $1 and e.at >= $2 and e.at < $3 and e.action not like '%.success'
			and e.action = any($4) and e.actor <> $5
			and (e.action <> 'hold.extended' or a.id is not null) and `+noApprovalSQL("e.actor", "e.at")+` order by e.id`,
		tx.Institution(), (from - 1).Start(tx.Zone), (through + 1).Start(tx.Zone), slices.Collect(maps.Keys(byAction)), access.System(tx.Institution()).Ref)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		act := byAction[r.Action]
		done := day.UnreviewedAct{Day: tx.Settings.AccountingDay(r.At, tx.Zone), Actor: r.Actor, Act: act.Name, Count: 1}
		switch kind, id, _ := strings.Cut(r.Subject, ":"); {
		case done.Day < from || done.Day > through:
			continue
		case act.Oversight == day.Summed:
		case r.Account != "":
			done.What, done.Link = phrase.Say("{0}: {1}", r.Account+" "+r.Name, r.Message), "/accounts/"+url.PathEscape(r.Account)
		case pages[kind] != "":
			done.What, done.Link = r.Message, pages[kind]+id
		default:
			done.What = r.Message
		}
		acts = append(acts, done)
	}
	return acts, nil
}

// inTransit sums up what was posted by the end of a day and is on no statement yet.
func inTransit(ctx context.Context, tx *db.Tx, through calendar.Day) ([]day.Transit, error) {
	return db.All[day.Transit](ctx, tx, `
		select uncleared > 0, count(*), sum(abs(uncleared))::bigint, min(day) from transactions
		where bank_account_id = any(array(select id from bank_accounts where institution_id = $1)) and uncleared <> 0 and day <= $2
		group by 1 order by 1 desc`, tx.Institution(), through)
}
