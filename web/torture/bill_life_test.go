package torture_test

import "bursar/jobs/exchangesim"

// stage is where a whole bill stands: its side, stock and circulation, and the statuses that go with them.
type stage struct{ side, stock, circulation, status string }

var (
	absent      = stage{}
	issued      = stage{"payable", "in", "TF0101", "CS01"}
	acceptedFor = stage{"payable", "in", "TF0101", "CS02"}
	delivered   = stage{"payable", "in", "TF0301", "CS03"}
	voided      = stage{"payable", "out", "TF0501", "CS05"}
	paidByUs    = stage{"payable", "out", "TF0501", "CS06"}
	negotiable  = stage{"receivable", "in", "TF0301", "CS03"}
	pledged     = stage{"receivable", "in", "TF0304", "CS03"}
	dishonoured = stage{"receivable", "in", "TF0401", "CS03"}
	paidToUs    = stage{"receivable", "out", "TF0501", "CS06"}
)

// A bill's maturity is noted by a job in its own time, so CS04 counts as CS03.
const stageOf = `
	select p.id::text, b.number, b.issued_on::text, p.side, p.stock, p.circulation, replace(p.status, 'CS04', 'CS03'),
		p.stock = 'in' and p.available <> p.amount
	from bill_pieces p join bills b on b.id = p.bill_id where b.payee = $1`

type piece struct {
	ID, Number, IssuedOn             string
	Side, Stock, Circulation, Status string
	Locked                           bool
}

func (p piece) stage() stage { return stage{p.Side, p.Stock, p.Circulation, p.Status} }

// life is a bill that one caller takes through one business after another. Its payee, which no other has, finds it.
type life struct {
	payee, maturesOn string
	fen              int64
	first            stage
	matured          bool
	// heard means that the last step was a notice, and that it has taken effect.
	heard bool
	steps []step
	// owed is the payment that we have signed for, until the caller has seen to it.
	owed *payment
}

// step is a business, or with no memo a notice from the exchange. It says where each outcome leaves the bill.
type step struct {
	memo, business string
	done, rejected stage
}

// stage follows the exchange's own record.
func (l *life) stage(outcomes map[string]string) stage {
	now := l.first
	for _, s := range l.steps {
		switch outcome := outcomes[s.memo]; {
		case s.memo == "" || outcome == "signed":
			now = s.done
		case outcome == "rejected" && s.rejected != absent:
			now = s.rejected
		}
	}
	return now
}

// outcome is a trade's state. Nobody signs an issue, a voiding or a reply: the exchange's confirmation ends it.
func outcome(trade exchangesim.Trade) string {
	if trade.State == "confirmed" && (trade.Type == "reply" || trade.Kind == "issue" || trade.Kind == "void") {
		return "signed"
	}
	return trade.State
}

func (w *world) outcomes() map[string]string {
	byMemo := map[string]string{}
	for _, trade := range w.exchange.Trades() {
		byMemo[trade.Terms.Memo] = outcome(trade)
	}
	return byMemo
}

// standsAt returns the bill's one piece, and whether that is unlocked and at the stage.
func (w *world) standsAt(l *life, want stage) (piece, bool) {
	pieces := rows[piece](w, stageOf, l.payee)
	if len(pieces) == 0 {
		return piece{}, want == absent
	}
	return pieces[0], len(pieces) == 1 && pieces[0].stage() == want && !pieces[0].Locked
}

func (w *world) judgeLives() {
	outcomes := w.outcomes()
	for _, l := range w.model.lives {
		want := l.stage(outcomes)
		if has, right := w.standsAt(l, want); !right {
			w.verdict.add(billsMatch, "the bill of %s is %+v, and by the exchange's record %+v", l.payee, has, want)
		}
	}
	if parked := value[string](w, `select type || ': ' || reason::text from bill_messages where state = 'parked'`); parked != "" {
		w.verdict.add(billsMatch, "an honest message is parked: %s", parked)
	}
}
