package torture_test

import (
	"slices"
	"strings"

	"bursar/jobs/exchangesim"
)

const (
	discounter = "示例贴现银行"
	pledgee    = "示例质权银行"
	// sharedPieces are those of the bills that all callers work on.
	sharedPieces = `bill_pieces p join bills b on b.id = p.bill_id and b.payee = '` + holder + `'`
)

func otherParty(name string) map[string]string {
	return map[string]string{"name": name, "bank": "示例银行", "account": "630000000001"}
}

type billLine struct {
	Bill   string `json:"bill"`
	Amount string `json:"amount"`
}

type billOrder struct {
	Kind         string            `json:"kind"`
	Holder       string            `json:"holder"`
	Counterparty map[string]string `json:"counterparty"`
	Lines        []billLine        `json:"lines"`
	Memo         string            `json:"memo"`
	Rate         string            `json:"rate,omitempty"`
	DiscountOn   string            `json:"discount_on,omitempty"`
	BankInterest string            `json:"bank_interest,omitempty"`
}

// applyBill endorses, discounts or pledges parts of one or two pieces, which others are locking and splitting meanwhile.
// The memo tells the exchange what to do with it, and which business it is.
func (c *caller) applyBill() bool {
	fate := pick(c, "", "", exchangesim.Refuse, exchangesim.Refuse, exchangesim.Reject, exchangesim.Lose, exchangesim.Discard, exchangesim.Silent)
	order := billOrder{
		Kind: "endorse", Holder: "H01", Memo: c.unique() + fate,
		Counterparty: otherParty("示例布料有限公司"),
	}
	switch c.IntN(5) {
	case 0:
		order.Kind, order.Counterparty["name"] = "pledge", pledgee
	case 1, 2:
		order.Kind, order.Counterparty["name"], order.Rate, order.DiscountOn = "discount", discounter, "2.62", c.clock.date(1)
	}
	stock := rows[struct {
		ID              string
		Available, Days int64
	}](c.world, `
		select p.id::text, available, b.matures_on - $1::text::date from `+sharedPieces+`
		where stock = 'in' and circulation = 'TF0301' and available > 1000 order by available desc limit 8`, c.clock.date(1))
	var total, interest int64
	for _, i := range c.Perm(len(stock))[:min(len(stock), 1+c.IntN(2))] {
		fen := min(stock[i].Available, 1000+c.upTo(60_000))
		order.Lines, total = append(order.Lines, billLine{stock[i].ID, yuan(fen)}), total+fen
		interest += fen * 262 * stock[i].Days / 3_600_000
	}
	if order.Kind == "discount" { // the run's year may have no published holidays
		order.BankInterest = yuan(interest)
	}
	return c.orderBills(order, total)
}

// releasePledge frees a piece that any caller has pledged.
func (c *caller) releasePledge() bool {
	for _, p := range rows[struct {
		ID  string
		Fen int64
	}](c.world, `select p.id::text, amount from `+sharedPieces+` where stock = 'in' and circulation = 'TF0304' and available = amount order by p.id limit 1`) {
		return c.orderBills(billOrder{
			Kind: "release", Holder: "H01", Counterparty: otherParty(pledgee), Lines: []billLine{{p.ID, yuan(p.Fen)}},
			Memo: c.unique() + pick(c, "", "", exchangesim.Refuse, exchangesim.Reject, exchangesim.Lose),
		}, p.Fen)
	}
	return false
}

func (c *caller) orderBills(order billOrder, total int64) bool {
	id, accepted := post(c, "/bill-businesses", order)
	if accepted {
		b := &business{id: id, fen: total}
		c.model.apply(order.Memo, b)
		c.await(id, func() {
			b.approved = true
			if strings.Contains(order.Memo, exchangesim.Silent) || c.IntN(8) == 0 {
				c.businesses.keep(c, id)
			}
		})
	}
	return accepted
}

func (c *caller) withdrawBill() bool {
	id, some := c.businesses.last()
	if !some {
		return false
	}
	_, accepted := c.submit(c.clerk, "/bill-businesses/"+id+"/withdraw", form{"reason": "对方未签收"})
	if accepted {
		c.awaitAbout("bill_business:"+id, nil)
	}
	return accepted
}

// due is money that a bill brings in. Its id is that of the trade, or the bill's number if the exchange collected it.
type due struct {
	id, payer string
	fen       int64
}

func (w *world) dues() (unpaid []due) {
	w.model.locked(func() { unpaid = slices.Clone(w.model.collected) })
	for _, trade := range w.exchange.Trades() {
		if trade.State == "signed" && slices.Contains([]string{"discount", "present", "recourse"}, trade.Kind) {
			unpaid = append(unpaid, due{trade.Trade, trade.To.Name, fenOf(trade.Amount) - fenOf(trade.Interest)})
		}
	}
	w.model.locked(func() { unpaid = slices.DeleteFunc(unpaid, func(d due) bool { return w.model.received[d.id] }) })
	return unpaid
}

func (w *world) receive(d due) (first bool) {
	w.model.locked(func() { first, w.model.received[d.id] = !w.model.received[d.id], true })
	if first {
		w.bank.book(movement{account: pool, fen: d.fen, name: d.payer, party: "630000000001", memo: "票据款"})
		w.model.credit(billsHouse, d.fen)
		w.tally.count("bill proceeds received")
	}
	return first
}

// receiveProceeds has the money arrive of which Bursar has heard. Money that came first would wait in suspense.
func (c *caller) receiveProceeds() (some bool) {
	for _, d := range c.dues() {
		if value[bool](c.world, `
			select exists (select from bill_trades where `+hex("id")+` = $1 and state = 'signed') or exists (select from receipts where reference = $1)`, d.id) {
			some = c.receive(d) || some
		}
	}
	return some
}
