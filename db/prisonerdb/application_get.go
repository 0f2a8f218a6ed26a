package prisonerdb

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/seal"
)

// AboutApplication is an application's own timeline. It goes on in its transaction's.
func AboutApplication(id ref.ID) db.Subject { return db.About("application", id) }

// applicationContent is what the paper says, stored as JSON.
type applicationContent struct {
	prisoner.ApplicationTerms
	Name string `json:"name"`
	Wing string `json:"wing"`
}

type applicationRow struct {
	prisoner.Application
	content string
}

// These are the Money and UndoneBy of a prisoner.ApplicationProgress.
const (
	moneyState = `coalesce(` + ledgerdb.OutcomeSQL + `, '')`
	undoneBy   = `case when t.refunded = t.amount then 'refund' else coalesce(back.kind, '') end`
)

var applicationRows = db.Row[applicationRow](func(r *applicationRow) db.Fields {
	return db.Fields{
		db.Into(`x.id`, &r.ID), db.Into(`x.no`, &r.No), db.Into(`x.account_id`, &r.Prisoner.ID), db.Into(`x.review_id`, &r.Review.ID),
		db.Into(`x.kind`, &r.Kind), db.Into(`x.content`, &r.content),
		db.Into(`r.state`, &r.Progress.Review), db.Into(moneyState, &r.Progress.Money), db.Into(undoneBy, &r.Progress.UndoneBy),
		db.Into(`coalesce((select failure from payouts where id = x.id), '{}')`, &r.Failure),
	}
})

const fromApplications = `
	from applications x join accounts a on a.id = x.account_id join reviews r on r.id = x.review_id
	left join transactions t on t.id = x.id
	left join transactions back on back.original_id = x.id and back.kind in ('reversal', 'return') and back.state = 'success' and ` + ledgerdb.UnpaidSQL + `
	where x.institution_id = $1 and `

var selectApplications = `select ` + applicationRows.SQL() + `, x.seal` + fromApplications

var applicationSeals = db.Seals[applicationRow]{
	Content: func(r applicationRow) seal.Content {
		return seal.Of("application/1").ID(r.ID).Int(int64(r.Prisoner.ID)).ID(r.Review.ID).Text(string(r.Kind)).Text(r.content)
	},
	Name:   func(r applicationRow) phrase.Message { return phrase.Say("Application {0}", r.Number()) },
	Broken: func(r *applicationRow) *bool { return &r.Broken },
	Scan:   applicationRows.Scan,
}

// VerifyApplications is the db.Check of the applications' seals.
func VerifyApplications(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return applicationSeals.Verify(ctx, tx, selectApplications+`true order by x.no`, tx.Institution())
}

// ApplicationFilter chooses among the applications of the prisoners whom the actor sees now. A zero field chooses all.
type ApplicationFilter struct {
	ID, Review      ref.ID
	Account         ledger.AccountID
	Search          string // an application's number, or a prisoner's number or name
	Wing            string
	Kind            prisoner.ApplicationKind
	States          []prisoner.ApplicationState
	Amount          money.Amount
	Amounts         db.AmountRange
	Maker, Approver string
	EnteredAfter    time.Time
	Before          int64 // a place in the list
}

func (f ApplicationFilter) condition(tx *db.Tx) *db.Condition {
	var c db.Condition
	ledgerdb.InSight(tx, &c)
	c.AndIf(!f.ID.IsZero(), `x.id = ?`, f.ID)
	c.AndIf(!f.Review.IsZero(), `x.review_id = ?`, f.Review)
	c.AndIf(f.Account != 0, `x.account_id = ?`, f.Account)
	c.AndIf(f.Search != "", `left(replace(x.id::text, '-', ''), 12) = lower(?) or a.number = ? or a.name = ?`, f.Search)
	c.AndIf(f.Wing != "", `a.wing = ?`, f.Wing)
	c.AndIf(f.Kind != "", `x.kind = ?`, f.Kind)
	c.AndIf(f.Amount != 0, `r.amount = ?`, f.Amount)
	c.AndWithin(`r.amount`, f.Amounts)
	c.AndIf(f.Maker != "", `r.maker = ?`, f.Maker)
	c.AndIf(f.Approver != "", `r.state = 'approved' and r.decider = ?`, f.Approver)
	c.AndIf(!f.EnteredAfter.IsZero(), `r.made_at > ?`, f.EnteredAfter)
	c.AndIf(f.Before != 0, `x.no < ?`, f.Before)
	if len(f.States) > 0 {
		c.And(`concat_ws('/', r.state, `+moneyState+`, `+undoneBy+`) = any(?)`,
			db.Map(prisoner.ProgressesIn(f.States...), func(p prisoner.ApplicationProgress) string {
				return strings.Join([]string{string(p.Review), string(p.Money), string(p.UndoneBy)}, "/")
			}))
	}
	return &c
}

var byEntry = db.ByNumber(`x.no`, func(a prisoner.Application) int64 { return a.No })

// ApplicationOrders are the orders of the list of applications.
var ApplicationOrders = db.Orders[prisoner.Application]{
	Usual: db.Sort{By: "entered", Descending: true}, Unique: byEntry,
	By: map[string]db.Key[prisoner.Application]{
		"entered": byEntry,
		"account": db.ByText(`a.number`, func(a prisoner.Application) string { return a.Prisoner.Number }),
		"amount":  db.ByNumber(`r.amount`, func(a prisoner.Application) money.Amount { return a.Review.Amount }),
	},
}

// Applications returns a page of the list.
func Applications(ctx context.Context, tx *db.Tx, filter ApplicationFilter, page db.Page) ([]prisoner.Application, error) {
	c := filter.condition(tx)
	clause, err := ApplicationOrders.Clause(c, page)
	if err != nil {
		return nil, err
	}
	return applicationsWhere(ctx, tx, clause, c.Args)
}

// ApplicationNews returns the applications that were lately decided or have since moved on, the latest news first.
func ApplicationNews(ctx context.Context, tx *db.Tx, filter ApplicationFilter, limit int) ([]prisoner.Application, error) {
	const lastNews = `greatest(r.decided_at, t.updated_at)`
	c := filter.condition(tx)
	c.And(`r.state <> 'pending' and `+lastNews+` > ?`, tx.Now.Add(-prisoner.ApplicationNewsFor))
	return applicationsWhere(ctx, tx, c.Page(lastNews+` desc, x.no desc`, limit), c.Args)
}

func applicationsWhere(ctx context.Context, tx *db.Tx, clause string, args []any) ([]prisoner.Application, error) {
	rows, err := applicationSeals.AsFound(ctx, tx, selectApplications+clause, append([]any{tx.Institution()}, args...)...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(rows, func(r applicationRow) ledger.AccountID { return r.Prisoner.ID })...)
	if err != nil {
		return nil, err
	}
	asked, err := reviewdb.Where(ctx, tx, `id = any($2)`, db.IDs(db.Map(rows, func(r applicationRow) ref.ID { return r.Review.ID })))
	if err != nil {
		return nil, err
	}
	reviews := make(map[ref.ID]review.Review, len(asked))
	for _, one := range asked {
		reviews[one.ID] = one
	}
	return db.Map(rows, func(r applicationRow) prisoner.Application {
		var content applicationContent
		unreadable := json.Unmarshal([]byte(r.content), &content) != nil
		a := r.Application
		a.ApplicationTerms, a.Name, a.Wing = content.ApplicationTerms, content.Name, content.Wing
		a.Prisoner, a.Review = accounts[a.Prisoner.ID], reviews[a.Review.ID]
		a.Broken = a.Broken || unreadable || a.Review.Broken
		return a
	}), nil
}

// GetApplication returns an application, or db.ErrNotFound.
func GetApplication(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.Application, error) {
	if id.IsZero() {
		return prisoner.Application{}, db.ErrNotFound
	}
	return db.Only(Applications(ctx, tx, ApplicationFilter{ID: id}, db.Page{Limit: 1}))
}

// TotalApplications counts the applications that the filter chooses, and adds them up.
func TotalApplications(ctx context.Context, tx *db.Tx, filter ApplicationFilter) (count int, sum money.Amount, _ error) {
	c := filter.condition(tx)
	err := tx.QueryRow(ctx, `select count(*), coalesce(sum(r.amount), 0)::bigint`+fromApplications+c.String(),
		append([]any{tx.Institution()}, c.Args...)...).Scan(&count, &sum)
	return count, sum, err
}
