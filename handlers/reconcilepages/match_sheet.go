package reconcilepages

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/statement"
	"bursar/handlers/page"
	"bursar/views/i18n"
	"bursar/views/prisonerview"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// How many lines and records the page offers besides those that are ticked.
const (
	shownLines   = 5
	foundLines   = 30
	shownRecords = 30
)

// sheet is what the match page offers, given what was ticked and searched for when it was last sent.
type sheet struct {
	bank ledger.BankAccount
	back ui.Action
	// survey is of the ticked lines, and zero while there is none.
	survey reconciledb.Survey
	// lines and records have the ticked ones first.
	lines     []reconcileview.Matchable
	moreLines bool
	records   []match.Candidate

	// The form's fields are tied to these.
	lineTicks, recordTicks   []string
	lineSearch, recordSearch string
	// says puts a record's name in the reader's language, to be searched.
	says func(phrase.Message) string
}

func readSheet(ctx context.Context, tx *db.Tx, r *page.Request) (*sheet, error) {
	s := &sheet{lineTicks: r.Echo.QueryParams()[ui.TickName], recordTicks: r.Echo.QueryParams()[reconcileview.RecordName]}
	s.says = func(message phrase.Message) string { return i18n.Say(ctx, message) }
	linked, err := s.followLink(ctx, tx, r)
	if err != nil {
		return nil, err
	}
	opening := r.Echo.Request().Method == http.MethodGet
	if !opening {
		posted, err := r.Posted()
		if err != nil {
			return nil, err
		}
		s.lineTicks, s.recordTicks = posted.Values["lines"], posted.Values["records"]
		s.lineSearch, s.recordSearch = strings.TrimSpace(posted.Values.Get("find_line")), strings.TrimSpace(posted.Values.Get("find_record"))
		if err := fault.CheckText("find_line", s.lineSearch, ledger.MaxTextLength); err != nil {
			s.lineSearch = "" // its field says why
		}
	}
	s.records = linked
	if len(s.lineTicks) > 0 {
		if err := s.weigh(ctx, tx, opening); err != nil {
			return nil, err
		}
	}
	return s, s.findLines(ctx, tx)
}

// followLink finds the bank account from the line or the record that the address names, and returns that record.
func (s *sheet) followLink(ctx context.Context, tx *db.Tx, r *page.Request) (linked []match.Candidate, err error) {
	var bank ledger.BankAccountID
	key := r.Query(reconcileview.RecordName)
	switch kind, id := match.RecordOfKey(key); kind {
	case match.KindPayout:
		t, err := ledgerdb.Transaction(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		bank, s.back = t.BankAccount, ui.Action{Label: "See the payout", Href: prisonerview.TransactionPath(id)}
		linked = []match.Candidate{{Kind: kind, Key: key, What: phrase.Say("Payout {0}", id.Short()), Day: t.Day, Party: t.Party, Amount: -t.Amount, Transaction: id}}
	case match.KindReceipt:
		expected, err := statementdb.GetReceipt(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		bank, s.back = expected.BankAccount, ui.Action{Label: "Back to the receipt", Href: ui.Path(reconcileview.ReceiptsPath, id)}
		linked = []match.Candidate{{Kind: kind, Key: key, What: phrase.Say("Expected receipt {0}", id.Short()), Day: expected.DueOn, Party: expected.Payer, Amount: expected.Amount, Receipt: id}}
	default:
		lines, err := tickedLines(ctx, tx, r)
		if err != nil {
			return nil, err
		}
		bank, s.back = lines[0].BankAccount, backToLine(lines[0].ID)
	}
	s.bank, err = ledgerdb.BankAccountAsFound(ctx, tx, bank)
	return linked, err
}

// weigh ranks what the ticked lines could be. When the page opens for one line, it ticks the favourite.
func (s *sheet) weigh(ctx context.Context, tx *db.Tx, opening bool) (err error) {
	if s.survey, err = reconciledb.SurveyLines(ctx, tx, lineIDs(s.lineTicks)); err != nil {
		return err
	}
	var (
		suggested []match.Candidate
		own       []ref.ID
	)
	for _, line := range s.survey.Lines {
		booked, err := statementdb.TransactionsOf(ctx, tx, line)
		if err != nil {
			return err
		}
		suggested, own = append(suggested, s.survey.Suggested[line.ID]...), append(own, booked...)
	}
	// A booked line looks like a second payment of its own payout.
	itself := func(c match.Candidate) bool { return c.Kind == match.KindRepeat && slices.Contains(own, c.Transaction) }
	suggested = slices.DeleteFunc(suggested, itself)
	open := map[string]match.Candidate{}
	for _, c := range slices.Concat(suggested, s.survey.Records) {
		// Only the survey's records have the amounts that a request gives them.
		if _, known := open[c.Key]; !known || !c.IsAccount() {
			open[c.Key] = c
		}
	}
	s.records = nil
	for _, c := range slices.Concat(suggested, s.survey.Records) {
		id, isLine := match.LineOfKey(c.Key)
		if best, fresh := open[c.Key]; fresh && !itself(c) && (!isLine || !slices.Contains(lineIDs(s.lineTicks), id)) {
			s.records = append(s.records, best)
			delete(open, c.Key)
		}
	}
	if !opening {
		return nil
	}
	s.lineTicks = db.Map(s.survey.Lines, reconcileview.LineTick)
	if len(s.recordTicks) == 0 {
		s.recordTicks = s.survey.Repeats // a change of who bears a payment leaves it a payment
	}
	best := match.Favourite(suggested)
	if best == nil || len(s.lineTicks) > 1 || len(s.recordTicks) > 0 {
		return nil
	}
	// The best rival of a booking that nothing doubts is only a guess.
	line := s.survey.Lines[0]
	doubts, err := discrepancydb.OpenOnLine(ctx, tx, line.ID, 1)
	if err != nil {
		return err
	}
	if line.Status.Waits() || len(doubts) > 0 || line.Why == "" {
		s.recordTicks = []string{best.Key}
	}
	return nil
}

// findLines lists the ticked lines, and then the waiting ones that come nearest to the difference.
// A search finds booked lines too, since one of them may have been taken for something else.
func (s *sheet) findLines(ctx context.Context, tx *db.Tx) error {
	ticked := lineIDs(s.lineTicks)
	lines, err := statementdb.Outcomes(ctx, tx, ticked...)
	if err != nil {
		return err
	}
	limit := shownLines
	statuses := slices.DeleteFunc(slices.Clone(statement.Statuses), func(status statement.Status) bool {
		return !status.Waits() && (s.lineSearch == "" || !status.Booked())
	})
	switch total := s.recordTotal(); {
	case s.lineSearch != "":
		limit = foundLines
	case len(ticked) > 0 && (total == 0 || total == s.survey.Total):
		limit = 0 // no record lacks a line
	}
	others, err := statementdb.Nearest(ctx, tx, s.bank.ID, statuses, s.lineSearch, s.recordTotal()-s.survey.Total, len(ticked)+limit+1)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(line reconcile.LineOutcome) bool { return line.Broken || slices.Contains(ticked, line.ID) })
	s.moreLines, lines = len(others) > limit, append(lines, others[:min(limit, len(others))]...)
	credits, err := reconciledb.Credits(ctx, tx, db.Map(lines, func(line reconcile.LineOutcome) int64 { return line.ID })...)
	if err != nil {
		return err
	}
	for _, line := range lines {
		shown := reconcileview.Matchable{LineOutcome: line, Open: line.Amount}
		if at := slices.IndexFunc(credits, func(c match.SuspenseCredit) bool { return c.Line.ID == line.ID }); at >= 0 {
			shown.Open = credits[at].Amount
		}
		s.lines = append(s.lines, shown)
	}
	return nil
}

func (s *sheet) isTicked(c match.Candidate) bool { return slices.Contains(s.recordTicks, c.Key) }

func (s *sheet) recordTotal() (total money.Amount) {
	for _, c := range s.records {
		if s.isTicked(c) && !c.IsAccount() {
			total += c.Amount
		}
	}
	return total
}

func (s *sheet) lineSide() reconcileview.Side {
	side := reconcileview.Side{
		Search: ui.TextField("find_line", "Line’s amount or text", &s.lineSearch).Optional(),
		Ticks:  ui.TicksField("lines", &s.lineTicks, reconcileview.MatchableLines.Of(s.lines)), Total: s.survey.Total,
	}
	if offered := len(s.lines) - len(s.survey.Lines); s.moreLines && offered > 0 {
		side.Note = phrase.Say("Only the {0} nearest in amount are offered. Search for any other, booked ones too.", offered)
	} else if s.moreLines {
		side.Note = phrase.Say("Search to add another line.")
	}
	return side
}

func (s *sheet) recordSide() reconcileview.Side {
	var ticked, others []match.Candidate
	amount, _ := money.Parse(s.recordSearch) // zero for text
	for _, c := range s.records {
		text := statement.Normalise(s.says(c.What) + c.Party + c.Day.String())
		switch {
		case s.isTicked(c):
			ticked = append(ticked, c)
		case c.Amount.Abs() == amount.Abs() || strings.Contains(text, statement.Normalise(s.recordSearch)):
			others = append(others, c)
		}
	}
	side := reconcileview.Side{Search: ui.TextField("find_record", "Record’s amount or text", &s.recordSearch).Optional(), Total: s.recordTotal()}
	switch {
	case len(s.survey.Lines) == 0:
		side.Note = phrase.Say("Tick a line and choose Search to see the clues and the other records.")
	case len(others) > shownRecords:
		side.Note = phrase.Say("Only the {0} likeliest of {1} are offered. Search for any other.", shownRecords, len(others))
	}
	side.Ticks = ui.TicksField("records", &s.recordTicks, reconcileview.MatchableRecords.Of(append(ticked, others[:min(shownRecords, len(others))]...)))
	return side
}

// request is what the form asks for, once it has been read. People type a share without a sign,
// so it goes the way of the difference.
func (s *sheet) request(shares []match.Share, reason string) match.Request {
	request := match.Request{Lines: db.Map(s.lineTicks, reconcileview.ParseLineTick), Reason: reason}
	for _, share := range shares {
		if s.survey.Total < s.recordTotal() {
			share.Amount = -share.Amount
		}
		if share != (match.Share{}) {
			request.Shares = append(request.Shares, share)
		}
	}
	for _, key := range s.recordTicks {
		if at := slices.IndexFunc(s.records, func(c match.Candidate) bool { return c.Key == key }); at >= 0 && s.records[at].IsAccount() {
			request.Shares = append(request.Shares, s.records[at].Share())
		} else {
			request.Records = append(request.Records, key)
		}
	}
	return request
}
