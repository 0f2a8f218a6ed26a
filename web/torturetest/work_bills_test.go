package torturetest_test

import (
	"strings"

	"bursar/jobs/exchangesim"
)

const discounter = "示例贴现银行"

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
}

// applyBill endorses or discounts parts of one or two pieces, which others are locking and splitting meanwhile.
// The memo tells the exchange what to do with it, and which business it is.
func (c *caller) applyBill() bool {
	fate := pick(c, "", "", exchangesim.Refuse, exchangesim.Refuse, exchangesim.Reject, exchangesim.Lose, exchangesim.Discard, exchangesim.Silent)
	order := billOrder{
		Kind: "endorse", Holder: "H01", Memo: c.unique() + fate,
		Counterparty: map[string]string{"name": "示例布料有限公司", "bank": "示例银行", "account": "630000000001"},
	}
	if c.IntN(4) == 0 {
		order.Kind, order.Counterparty["name"], order.Rate, order.DiscountOn = "discount", discounter, "2.62", c.clock.date(1)
	}
	stock := rows[struct {
		ID        string
		Available int64
	}](c.world, `select id::text, available from bill_pieces where stock = 'in' and available > 1000 order by available desc limit 8`)
	var total int64
	for _, i := range c.Perm(len(stock))[:min(len(stock), 1+c.IntN(2))] {
		fen := min(stock[i].Available, 1000+c.upTo(60_000))
		order.Lines, total = append(order.Lines, billLine{stock[i].ID, yuan(fen)}), total+fen
	}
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
