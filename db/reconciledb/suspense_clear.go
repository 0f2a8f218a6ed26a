package reconciledb

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// Clearing asks for credits to leave suspense.
type Clearing struct {
	Exits  []SuspenseExit `json:"exits"`
	Reason string         `json:"reason"`
	// Sure says that it assigns one sure credit, and so may be approved with others of its kind.
	Sure bool `json:"sure,omitempty"`
}

// SuspenseExit is where one credit goes: to the prisoner with the number, or else back to the payee.
type SuspenseExit struct {
	Line    int64        `json:"line"`
	Round   int          `json:"round"`
	Amount  money.Amount `json:"amount"`
	Account string       `json:"account,omitempty"`
	Labour  bool         `json:"labour,omitempty"`
	Payee   payout.Payee `json:"payee,omitzero"`
	// RegisterPayer also registers the credit's payer for the prisoner.
	RegisterPayer bool `json:"register_payer,omitempty"`
}

// Field names the input of this exit that a refusal is about.
func (e SuspenseExit) Field(name string) string { return name + "_" + strconv.FormatInt(e.Line, 10) }

// clearingReview is the review through which all money leaves suspense.
var clearingReview = reviewdb.Kind[Clearing]{
	Name: "suspense", Label: "Money leaving suspense", Permission: access.Review,
	Lines: func(clearing Clearing) []int64 {
		return db.Map(clearing.Exits, func(exit SuspenseExit) int64 { return exit.Line })
	},
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, clearing Clearing) error {
		clearing, err := lessOvertaken(ctx, tx, clearing)
		if err != nil || len(clearing.Exits) == 0 {
			return err
		}
		credits, err := lockCredits(ctx, tx, clearing)
		if err != nil {
			return err
		}
		if err := checkCaps(ctx, tx, clearing, credits, decided.Warnings); err != nil {
			return err
		}
		return clearAll(ctx, tx, clearing, credits)
	},
}

// checkCaps refuses to pass a cap of which the reviewers were not warned, as when other credits came first.
func checkCaps(ctx context.Context, tx *db.Tx, clearing Clearing, credits []match.SuspenseCredit, warned []phrase.Message) error {
	if s := tx.Settings; s.DepositCap == nil && s.MonthlyDepositCap == nil && s.BalanceCap == nil {
		return nil
	}
	limits, err := limitsFor(ctx, tx, credits)
	if err != nil {
		return err
	}
	credited := creditedAccounts{}
	for i, exit := range clearing.Exits {
		if exit.Account == "" {
			continue
		}
		to, err := credited.get(ctx, tx, exit.Account)
		if err != nil {
			return err
		}
		line := &credits[i].Line
		over, objection := limits.OverCap(to, line.Amount, line.BookedOn), limits.Objection(line, to).String()
		if !over.IsZero() && !slices.ContainsFunc(warned, func(w phrase.Message) bool { return strings.HasSuffix(w.String(), objection) }) {
			return fault.Conflict("stale", "{0} That was not so when this was asked. Reject this request, and have it made again.", over)
		}
		limits.Count(line, to)
	}
	return nil
}

// RequestClearing sends a clearing to review, if it could be posted now. A credit
// is in one request at a time.
func RequestClearing(ctx context.Context, tx *db.Tx, key string, clearing Clearing) (review.Review, error) {
	proposal, err := DescribeClearing(ctx, tx, clearing)
	if err != nil {
		return review.Review{}, err
	}
	return requestDescribed(ctx, tx, key, proposal, clearing)
}

func requestDescribed(ctx context.Context, tx *db.Tx, key string, proposal reviewdb.Proposal, clearing Clearing) (review.Review, error) {
	requested, err := clearingReview.Request(ctx, tx, tx.CallerID(key), proposal, clearing)
	if err != nil {
		return requested, err
	}
	_, err = tx.Exec(ctx, `update suspense_credits set review_id = $2 where line_id = any($1)`, linesOf(clearing), requested.ID)
	return requested, err
}

// lessOvertaken leaves out the credits that later evidence has brought to the very account that was asked for.
func lessOvertaken(ctx context.Context, tx *db.Tx, clearing Clearing) (Clearing, error) {
	now, err := statementdb.Outcomes(ctx, tx, linesOf(clearing)...)
	if err != nil {
		return Clearing{}, err
	}
	clearing.Exits = slices.DeleteFunc(slices.Clone(clearing.Exits), func(exit SuspenseExit) bool {
		return !exit.Labour && slices.ContainsFunc(now, func(o reconcile.LineOutcome) bool {
			return o.ID == exit.Line && o.Status == statement.Assigned && o.Number == exit.Account
		})
	})
	return clearing, nil
}

func linesOf(clearing Clearing) []int64 {
	return db.Map(clearing.Exits, func(exit SuspenseExit) int64 { return exit.Line })
}

var errLeftSuspense = fault.Conflict("left_suspense", "A credit in this request is no longer in suspense as it was. Nothing was changed.")

// lockCredits returns each exit's credit, if all are in suspense as the maker saw them.
func lockCredits(ctx context.Context, tx *db.Tx, clearing Clearing) ([]match.SuspenseCredit, error) {
	_, err := tx.Exec(ctx, `
		select from bank_accounts where institution_id = $1 and id in (select bank_account_id from statement_lines where id = any($2))
		order by id for no key update`, tx.Institution(), linesOf(clearing))
	if err != nil {
		return nil, err
	}
	credits, err := CreditsWhere(ctx, tx, `l.id = any($2) order by array_position($2, l.id)`, linesOf(clearing))
	if err != nil {
		return nil, err
	}
	asSeen := slices.EqualFunc(credits, clearing.Exits, func(c match.SuspenseCredit, e SuspenseExit) bool { return c.Round == e.Round && c.Amount == e.Amount })
	if len(credits) == 0 || !asSeen {
		return nil, errLeftSuspense
	}
	return credits, checkEntered(ctx, tx, credits)
}

func clearAll(ctx context.Context, tx *db.Tx, clearing Clearing, credits []match.SuspenseCredit) error {
	for i, exit := range clearing.Exits {
		if err := clearOne(ctx, tx, credits[i], exit, clearing.Reason); err != nil {
			if refusal, ok := fault.As(err); ok {
				return refusal.On(exit.Field(refusal.Field))
			}
			return err
		}
	}
	return nil
}

func clearOne(ctx context.Context, tx *db.Tx, credit match.SuspenseCredit, exit SuspenseExit, reason string) error {
	suspense, err := ledgerdb.House(ctx, tx, credit.Line.BankAccount, ledger.Suspense)
	if err != nil {
		return err
	}
	id := credit.ExitID(tx.DerivedID)
	status, outcome := statement.Refunded, phrase.Say("Refunded to {0}: {1}", exit.Payee.Name, reason)
	if exit.Account == "" {
		_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{
			ID: id, Account: suspense, Amount: credit.Amount, Payee: exit.Payee, Approved: true,
			Details: ledger.Details{Memo: reason, Reference: credit.Line.Details().Reference},
		})
	} else {
		status, outcome = statement.Assigned, phrase.Say("Assigned to account {0}: {1}", exit.Account, reason)
		order := ledger.Transfer{ID: id, Kind: ledger.KindAssignment, From: suspense, Amount: credit.Amount, Details: credit.Line.Details()}
		if exit.Labour {
			order.Into.Labour = credit.Amount
		}
		err = fault.On("account", postAssignment(ctx, tx, order, exit.Account))
		if err == nil && exit.RegisterPayer {
			err = registerPayer(ctx, tx, credit.Line, exit.Account)
		}
	}
	if err != nil {
		return err
	}
	why := match.Clues{{Name: match.Decided, Detail: phrase.Literal(reason)}}.Why()
	if err := statementdb.Record(ctx, tx, statement.Explanation{Line: credit.Line, As: status, Why: why}); err != nil {
		return err
	}
	return recordExit(ctx, tx, credit, id, "suspense."+string(status), outcome)
}

func postAssignment(ctx context.Context, tx *db.Tx, order ledger.Transfer, number string) error {
	to, err := ledgerdb.Prisoner(ctx, tx, number)
	if err != nil {
		return err
	}
	order.To = to.ID
	_, err = ledgerdb.PostOne(ctx, tx, order)
	return err
}
