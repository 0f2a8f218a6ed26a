package reconciledb

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// matchReview is the second signature on a match that moves money, ends a payout or overrides a clue.
var matchReview = reviewdb.Kind[match.Request]{
	Name: "match", Label: "Match of statement lines", Permission: access.Review,
	Lines: func(request match.Request) []int64 {
		return db.Map(request.Lines, func(line match.Seen) int64 { return line.ID })
	},
	Posts: func(ctx context.Context, tx *db.Tx, request match.Request) ([]phrase.Fact, error) {
		proposal, _, err := DescribeMatch(ctx, tx, request)
		return proposal.Facts, err
	},
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, request match.Request) error {
		return (&matching{request: request}).finish(ctx, tx)
	},
}

// Match carries out a person's decision on what some lines are, or undoes their booking. Where that
// needs a second person it goes to review, and otherwise the review is zero.
func Match(ctx context.Context, tx *db.Tx, key string, request match.Request) (review.Review, error) {
	m, err := rehearseMatch(ctx, tx, request)
	if err != nil {
		return review.Review{}, err
	}
	if !m.reviewed {
		return review.Review{}, (&matching{request: m.request}).finish(ctx, tx)
	}
	return matchReview.Request(ctx, tx, tx.CallerID(key), m.proposal, m.request)
}

// DescribeMatch says what a request would do and whether it needs review, or why it would be
// refused. It needs a transaction that can write, and leaves nothing behind.
func DescribeMatch(ctx context.Context, tx *db.Tx, request match.Request) (proposal reviewdb.Proposal, reviewed bool, err error) {
	m, err := rehearseMatch(ctx, tx, request)
	return m.proposal, m.reviewed, err
}

// matching is a request as it is carried out. It describes what it does on the way.
type matching struct {
	*work
	request  match.Request
	proposal reviewdb.Proposal
	posts    []phrase.Fact
	reviewed bool
}

func rehearseMatch(ctx context.Context, tx *db.Tx, request match.Request) (matching, error) {
	m := matching{request: request}
	if err := tx.Rehearse(ctx, func(tx *db.Tx) error { return m.carryOut(ctx, tx) }); err != nil {
		return matching{}, err
	}
	if len(m.posts) == 0 {
		m.posts = append(m.posts, phrase.Is("Posts", phrase.Say("No balance changes.")))
	}
	m.proposal.Facts = append(append(m.proposal.Facts, m.posts...), phrase.Is("Reason", request.Reason))
	return m, nil
}

// finish carries the request out for good.
func (m *matching) finish(ctx context.Context, tx *db.Tx) error {
	if err := m.carryOut(ctx, tx); err != nil {
		return err
	}
	// What was undone waits again, and the decision may leave only one way to explain other lines.
	if err := m.explain(ctx); err != nil {
		return err
	}
	return m.queueRun(ctx)
}

func (m *matching) carryOut(ctx context.Context, tx *db.Tx) error {
	lines, err := m.lock(ctx, tx)
	if err != nil {
		return err
	}
	m.describeLines(lines)
	if m.request.Undo || slices.ContainsFunc(lines, func(line statement.Stored) bool { return line.Status.Booked() }) {
		if err := m.undo(ctx, lines); err != nil || m.request.Undo {
			return err
		}
		if lines, err = linesOfOneBank(ctx, tx, idsOf(lines)); err != nil {
			return err
		}
	}
	decision, err := m.decide(ctx, lines, m.request)
	if err != nil {
		return err
	}
	m.request.Shares = decision.Shares
	m.describeDecision(decision)
	for _, line := range lines {
		tx.Audit(statementdb.AboutLine(line.ID), "statement_line.matched", phrase.Say("Matched by staff: {0}", m.request.Reason))
	}
	return m.apply(ctx, decision.Step)
}

func idsOf(lines []statement.Stored) []int64 {
	return db.Map(lines, func(line statement.Stored) int64 { return line.ID })
}

// lock returns the request's lines under their bank account's lock, if they are as the person saw
// them. A record that is another line joins the lines.
func (m *matching) lock(ctx context.Context, tx *db.Tx) ([]statement.Stored, error) {
	if err := m.request.Check(); err != nil {
		return nil, err
	}
	ids, seen := db.Map(m.request.Lines, func(line match.Seen) int64 { return line.ID }), m.request.Lines
	m.request.Records = slices.DeleteFunc(slices.Clone(m.request.Records), func(key string) bool {
		id, isLine := match.LineOfKey(key)
		if isLine {
			ids = append(ids, id)
		}
		return isLine
	})
	first, err := statementdb.Line(ctx, tx, ids[0])
	if err != nil {
		return nil, err
	}
	m.work = &work{tx: tx}
	if m.bank, err = ledgerdb.LockBankAccount(ctx, tx, first.BankAccount); err != nil {
		return nil, err
	}
	if err := FollowUndoings(ctx, tx); err != nil {
		return nil, err
	}
	lines, err := linesOfOneBank(ctx, tx, ids)
	if err != nil {
		return nil, err
	}
	m.request.Lines = db.Map(lines, match.See)
	for _, line := range seen {
		if !slices.Contains(m.request.Lines, line) {
			return nil, fault.Conflict("stale", "Line {0} has changed since you opened it, so nothing was done. Look at it again.", line.ID)
		}
	}
	return lines, nil
}

// undo takes back the bookings of the lines, and of all that were booked with them.
func (m *matching) undo(ctx context.Context, lines []statement.Stored) error {
	if !m.request.Undo {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line statement.Stored) bool { return !line.Status.Booked() })
	}
	together, err := statementdb.LinesWhere(ctx, m.tx, `l.match_id = any($2) and l.id <> all($3) order by l.id`,
		db.IDs(db.Map(lines, func(line statement.Stored) ref.ID { return line.Match })), idsOf(lines))
	if err != nil {
		return err
	}
	booked, err := m.booked(ctx, slices.Concat(lines, together))
	if err != nil {
		return err
	}
	if err := m.markRepaid(ctx, booked); err != nil {
		return err
	}
	suspense, err := ledgerdb.House(ctx, m.tx, m.bank.ID, ledger.Suspense)
	if err != nil {
		return err
	}
	step, err := match.Undo(booked, suspense, m.tx.DerivedID, m.request.Reason)
	if err != nil {
		return err
	}
	for _, line := range booked {
		m.fact("Undoes", phrase.Say("Line {0}, booked as “{1}”", line.ID, line.Status))
		m.tx.Audit(statementdb.AboutLine(line.ID), "statement_line.undone", phrase.Say("Its booking as “{0}” was undone: {1}", line.Status, m.request.Reason))
	}
	for _, finding := range step.Opens {
		m.proposal.Warnings, m.reviewed = append(m.proposal.Warnings, finding.Summary), true
	}
	if err := m.apply(ctx, step); err != nil {
		return err
	}
	return FollowUndoings(ctx, m.tx)
}

// unbook takes out of the books whatever they have for a line, whose bank account is locked, and says what that posted.
func unbook(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, line statement.Stored, reason string) ([]phrase.Fact, error) {
	m := matching{work: &work{tx: tx, bank: bank}, request: match.Request{Undo: true, Reason: reason}}
	if !line.Status.Waits() && line.Status != statement.Held {
		if err := m.undo(ctx, []statement.Stored{line}); err != nil {
			return nil, err
		}
	}
	credits, err := Credits(ctx, tx, line.ID)
	if err != nil || len(credits) == 0 {
		return m.posts, err
	}
	suspense, err := m.account(ctx, ledger.Suspense, "")
	if err != nil {
		return nil, err
	}
	err = m.apply(ctx, match.Release(credits[0], suspense, tx.DerivedID))
	return m.posts, err
}

// decide works out a person's match of waiting lines.
func (w *work) decide(ctx context.Context, lines []statement.Stored, request match.Request) (match.Decision, error) {
	accounts := make([]ledger.Account, len(request.Shares))
	for i, share := range request.Shares {
		account, err := w.account(ctx, share.House, share.Prisoner)
		if err != nil {
			return match.Decision{}, err
		}
		accounts[i] = account
	}
	matcher, err := w.matcher(ctx, lines, scope{others: true, byHand: true, payouts: request.Transactions()})
	if err != nil {
		return match.Decision{}, err
	}
	return matcher.Match(request, accounts)
}

func (m *matching) apply(ctx context.Context, step match.Step) error {
	m.reviewed = m.reviewed || step.MovesMoney()
	// The orders may need the payouts to have ended.
	if err := endPayouts(ctx, m.tx, step); err != nil {
		return err
	}
	step.Settle, step.Fail = nil, nil
	if err := prisonerdb.RegatherGroups(ctx, m.tx, step); err != nil {
		return err
	}
	posts, err := ledgerdb.Preview(ctx, m.tx, step.Orders...)
	if err != nil {
		return err
	}
	m.posts = append(m.posts, posts...)
	return apply(ctx, m.tx, step)
}

func (m *matching) fact(label phrase.Text, value phrase.Message) {
	m.proposal.Facts = append(m.proposal.Facts, phrase.Is(label, value))
}

func (m *matching) describeLines(lines []statement.Stored) {
	m.fact("Bank account", phrase.Literal(m.bank.Number))
	var in, out money.Amount
	for _, line := range lines {
		in, out = in+max(line.Amount, 0), out-min(line.Amount, 0)
		m.fact("Statement line", match.SuspenseCredit{Line: line, Amount: line.Amount}.Describe())
	}
	m.proposal.Subject, m.proposal.Amount = statementdb.AboutLine(lines[0].ID), max(in, out)
	m.proposal.Link = "/statement-lines/" + strconv.FormatInt(lines[0].ID, 10)
	m.proposal.Title = phrase.Say("Match {0|statement line|statement lines} of {1}", len(lines), m.proposal.Amount)
	if m.request.Undo {
		m.proposal.Title = phrase.Say("Undo the booking of {0|statement line|statement lines} of {1}", len(lines), m.proposal.Amount)
	}
}

func (m *matching) describeDecision(decision match.Decision) {
	for _, c := range decision.Records {
		m.fact("Matched to", phrase.Say("{0}: {1}", c.What, strings.TrimSpace(c.Amount.Grouped()+" "+c.Party)))
	}
	overridden := decision.Overridden()
	m.proposal.Warnings, m.reviewed = append(m.proposal.Warnings, overridden...), m.reviewed || len(overridden) > 0
	if len(decision.Records) == 0 {
		m.fact("Matched to", phrase.Say("Each other: the lines cancel out."))
	}
	if len(decision.Settle) > 0 {
		m.proposal.Warnings = append(m.proposal.Warnings, phrase.Say("This marks {0|payout|payouts} in transit as paid. Be sure of it: the bank has not said so.", len(decision.Settle)))
	}
	if len(decision.Fail) > 0 {
		m.proposal.Warnings = append(m.proposal.Warnings, phrase.Say("This fails {0|payout|payouts} in transit, and gives the money back.", len(decision.Fail)))
	}
}
