package torture_test

import (
	"cmp"
	"slices"

	"github.com/jackc/pgx/v5"
)

// span is the units of a bill from Start to End, both included.
type span struct {
	Bill       string
	Start, End int64
}

// cut is the place after a unit of a bill, and the business for which it is split there.
type cut struct {
	Bill     string
	After    int64
	Business string
}

// judgeBills holds the stock against the exchange's own record of trades.
func (w *world) judgeBills() {
	var (
		spans         []span
		shared        = map[string]bool{}
		pledges       = map[span]int{}
		confirmed     = map[cut]bool{}
		asked, signed = map[string]int64{}, map[string]int64{}
	)
	for _, number := range collect(w, pgx.RowTo[string], `select number from bills where payee = $1`, holder) {
		shared[number] = true
	}
	for _, trade := range w.exchange.Trades() {
		w.tally.count("trades " + outcome(trade))
		s, memo := span{trade.Bill.Number, trade.Range.Start, trade.Range.End}, trade.Terms.Memo
		asked[memo] += fenOf(trade.Amount)
		if b := w.model.businesses[memo]; b != nil && trade.State != "refused" {
			confirmed[cut{s.Bill, s.Start - 1, b.id}], confirmed[cut{s.Bill, s.End, b.id}] = true, true
		}
		if outcome(trade) != "signed" {
			continue
		}
		signed[memo] += fenOf(trade.Amount)
		w.tally.count("signed " + trade.Type + ": " + trade.Kind)
		switch {
		case !shared[s.Bill]:
		case trade.Kind == "pledge":
			pledges[s]++
		case trade.Kind == "release":
			pledges[s]--
		default:
			spans = append(spans, s)
		}
	}
	w.judgeBusinesses(asked, signed)
	w.judgeLives()

	// The place alone proves little, since the next trade begins where a refused one ended.
	for _, made := range rows[cut](w, `
		select b.number, low.range_end, coalesce(`+hex("h.business_id")+`, '')
		from bill_pieces p join bills b on b.id = p.bill_id join bill_pieces low on low.parent_id = p.id and low.range_start = p.range_start
		left join bill_history h on h.piece_id = p.id and h.stock = 'split'`) {
		if w.tally.count("pieces split"); !confirmed[made] {
			w.verdict.add(cutOnWord, "bill %s is cut after unit %d, for business %s", made.Bill, made.After, made.Business)
		}
	}

	for _, piece := range rows[struct {
		Bill                  string
		Start, End, Available int64
		InStock, Pledged      bool
	}](w, `select b.number, range_start, range_end, available, stock = 'in', circulation = 'TF0304' from `+sharedPieces+` where stock <> 'split'`) {
		s := span{piece.Bill, piece.Start, piece.End}
		if piece.Pledged {
			pledges[s]--
		}
		if piece.InStock {
			spans = append(spans, s)
		}
		if piece.InStock && piece.Available != s.End-s.Start+1 {
			w.verdict.add(billsMatch, "a lock is left on %v", s)
		}
	}

	for s, count := range pledges {
		if count != 0 {
			w.verdict.add(billsMatch, "the exchange has %+d pledges of %v", count, s)
		}
	}

	// What is in stock and what was signed away must make up each bill, with no unit twice.
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.Start, b.Start) })
	reached := map[string]int64{}
	for _, s := range spans {
		if s.Start != reached[s.Bill]+1 {
			w.verdict.add(billsMatch, "%v follows unit %d", s, reached[s.Bill])
		}
		reached[s.Bill] = s.End
	}
	whole := 0
	for _, last := range reached {
		if last == billFen {
			whole++
		}
	}
	if whole != billCount {
		w.verdict.add(billsMatch, "the bills reach to %v", reached)
	}
}

func (w *world) judgeBusinesses(asked, signed map[string]int64) {
	for memo, b := range w.model.businesses {
		sent, want := b.fen, "partly_done"
		switch {
		case !b.approved:
			sent, want = 0, "declined"
		case signed[memo] == 0:
			want = "not_done"
		case signed[memo] == b.fen:
			want = "done"
		}
		if state := value[string](w, `select state from bill_businesses where id = $1`, b.id); state != want || asked[memo] != sent {
			w.verdict.add(billsMatch, "business %s is %q, and the exchange was asked for %s; the model has %s and %s",
				b.id, state, yuan(asked[memo]), want, yuan(sent))
		}
	}
}
