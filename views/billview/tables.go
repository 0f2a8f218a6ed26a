package billview

import (
	"strconv"
	"strings"

	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

func units(face bill.Face, r bill.Range) phrase.Message {
	if !face.Splittable {
		return phrase.Say("Cannot be split")
	}
	return phrase.Literal(r.String())
}

// number is a bill's number with its range in small print.
func number(face bill.Face, r bill.Range) ui.Fact {
	if face.Number == "" {
		return ui.Label("Bill number", "The new bill")
	}
	return ui.Code("Bill number", string(face.Number)).Note(units(face, r))
}

// exportedRange is the range as an import reads it.
func exportedRange(face bill.Face, r bill.Range) ui.Fact {
	text := "0"
	if face.Splittable {
		text = strings.Replace(r.String(), "–", "-", 1)
	}
	return ui.Code("Range", text).ExportOnly()
}

// Pieces is the table of holdings in a stock state, or in any.
func Pieces(holders bill.Holders, stock bill.Stock, today calendar.Day) ui.Table[bill.Piece] {
	return ui.Table[bill.Piece]{
		Title: "Bill holdings", Empty: "No bill matches. Try fewer filters, or import a portal’s export.",
		Columns: func(p bill.Piece) []ui.Fact {
			// Where split pieces are listed, a total would count them again in their parts.
			amount := ui.Money("Amount", p.Amount())
			if stock == bill.InStock || stock == bill.Out {
				amount = amount.Total()
			}
			return []ui.Fact{
				number(p.Face, p.Range).Link(PiecePath(p.ID)), exportedRange(p.Face, p.Range),
				ui.Text("Holder", holders.ByID(p.Holder).Name).If(len(holders) > 1),
				ui.Text("Drawer", p.Face.Drawer).ExportOnly(), ui.Text("Payee", p.Face.Payee).ExportOnly(),
				ui.Text("Acceptor", p.Face.Acceptor).Note(phrase.Say(p.Face.Type.Label())),
				ui.Day("Issued on", p.Face.IssuedOn).ExportOnly(),
				ui.Day("Matures on", p.Face.MaturesOn).Flag(!p.Reminder(today).IsZero(), ui.Warn),
				standing(p),
				ui.Code("Bill status", string(p.Status)).ExportOnly(), ui.Code("Circulation", string(p.Circulation)).ExportOnly(),
				ui.Code("Risk flag", string(p.Risk)).ExportOnly(),
				amount, ui.Money("Available amount", p.Usable()).Total(),
			}
		},
	}
}

// Portions is the table of what a business takes from each piece.
func Portions(terms bill.Terms) ui.Table[bill.Portion] {
	priced := terms.Rate != 0
	return ui.Table[bill.Portion]{Title: "Bills picked", Columns: func(p bill.Portion) []ui.Fact {
		var split phrase.Message
		if p.Take < p.Piece.Amount() {
			split = phrase.Say("split from {0}", p.Piece.Amount())
		}
		matures := ui.Day("Matures on", p.Piece.Face.MaturesOn)
		if priced && p.PaidOn != p.Piece.Face.MaturesOn {
			matures = matures.Note(phrase.Say("paid on {0}", p.PaidOn))
		}
		return []ui.Fact{
			number(p.Piece.Face, p.Piece.Range).Link(PiecePath(p.Piece.ID)), ui.Text("Acceptor", p.Piece.Face.Acceptor), matures,
			ui.Count("Days of interest", p.Days).If(priced),
			ui.Money("Amount used", p.Take).Note(split).Total(),
			ui.Money("Discount interest", p.Interest).Total().If(priced), ui.Money("Proceeds", p.Take-p.Interest).Total().If(priced),
		}
	}}
}

// Businesses is the table of businesses.
func Businesses(holders bill.Holders) ui.Table[bill.Business] {
	return ui.Table[bill.Business]{
		Title: "Bill businesses", Empty: "There is no bill business to show.",
		Columns: func(b bill.Business) []ui.Fact {
			return []ui.Fact{
				ui.Code("Business no.", strconv.FormatInt(b.No, 10)).Link(BusinessPath(b.ID)), ui.Time("Entered at", b.MadeAt),
				ui.Message("Kind of business", b.Title()).Link(BusinessPath(b.ID)), ui.Text("Holder", holders.ByID(b.Holder).Name).If(len(holders) > 1),
				ui.Text("Other party", b.Counterparty.Name), businessState(b), ui.Money("Amount", b.Amount),
				ui.Who("Entered by", b.Maker).ExportOnly(), ui.Who("Approved by", b.Approver).ExportOnly(),
			}
		},
	}
}

// figures are a trade's sums. One that came to nothing has only the amount applied for.
func (v BusinessView) figures(t bill.Trade) []ui.Fact {
	done, interest := v.Standing([]bill.Trade{t})
	all, _ := v.Standing(v.Trades)
	return []ui.Fact{
		ui.Money("Amount applied for", t.Range.Amount()).If(all != v.Amount), ui.Money("Amount", done).Total(),
		ui.Money("Discount interest", interest).Total().If(v.priced()), ui.Money("Proceeds", done-interest).Total().If(v.priced()),
	}
}

// priced reports whether interest is paid. None is on a discount that we refuse to sign.
func (v BusinessView) priced() bool { return v.Kind == bill.Discount && v.Aim() == bill.Signed }

func (v BusinessView) trades() ui.Table[bill.Trade] {
	return ui.Table[bill.Trade]{Title: "Trades", Columns: func(t bill.Trade) []ui.Fact {
		bank := ui.Text("Money at the bank", "")
		switch {
		case !t.Receipt.IsZero():
			bank = ui.Label("Money at the bank", "Expected receipt").Link(ui.Path("/receipts", t.Receipt))
		case !t.Payout.IsZero():
			bank = ui.Label("Money at the bank", "Payout").Link(ui.Path("/transactions", t.Payout))
		}
		shown := number(t.Face, t.Range)
		if t.Bill != 0 {
			shown = shown.Link("/bills?side=&stock=&number=" + string(t.Face.Number))
		}
		return append([]ui.Fact{
			shown, tradeState(t.State).Note(phrase.Literal(t.Reason)), ui.Time("Last update", t.MovedAt), bank.If(v.Kind.Flow().Paid),
		}, v.figures(t)...)
	}}
}

// Requests is the table of the inbox.
func Requests(holders bill.Holders) ui.Table[bill.Request] {
	return ui.Table[bill.Request]{
		Title: "Requests to sign", Empty: "Nobody is waiting for our signature.",
		Columns: func(r bill.Request) []ui.Fact {
			return []ui.Fact{
				ui.Label("Kind of business", r.Kind.Label()).Link(RequestPath(r.ID)), ui.Text("Applicant", r.From.Name),
				ui.Text("Holder", holders.ByID(r.Holder).Name).If(len(holders) > 1), number(r.Face, r.Range), exportedRange(r.Face, r.Range),
				ui.Day("Matures on", r.Face.MaturesOn), requestState(r), ui.Money("Amount", r.Range.Amount()).Total(),
			}
		},
	}
}

var back = ui.Table[bill.Endorsement]{
	Title: "Back of the bill", Empty: "Nothing that we know of is written on its back.",
	Columns: func(e bill.Endorsement) []ui.Fact {
		kind := ui.Label("Kind of business", e.Kind.Label())
		if e.NoTransfer {
			kind = kind.Note(phrase.Say("Not transferable"))
		}
		return []ui.Fact{ui.Day("Signed on", e.On), kind, ui.Text("Applicant", e.From), ui.Text("Other party", e.To)}
	},
}

// Messages is the table of the gateway's outbox and inbox. Given businesses by their trades, it names each message's.
func Messages(businesses map[string]bill.Business) ui.Table[bill.StoredMessage] {
	return ui.Table[bill.StoredMessage]{
		Title: "Exchange messages", Empty: "There is no message to show.",
		Columns: func(m bill.StoredMessage) []ui.Fact {
			about, settled := ui.Text("Bill business", ""), m.State != bill.MessageParked
			if b, known := businesses[m.Trade]; known {
				about = ui.Message("Bill business", BusinessName(b)).Link(BusinessPath(b.ID))
			}
			return []ui.Fact{
				ui.Code("Message no.", strconv.FormatInt(m.No, 10)), ui.Time("Time", m.At), ui.Label("Type of message", m.Type.Label()),
				about.If(businesses != nil), messageState(m.State), ui.Message("Reason", m.Reason),
				ui.Custom("Text of the message", ui.Evidence(phrase.Say("Show the text"), strings.ToValidUTF8(string(m.Body), "�"))),
				ui.Custom("", ui.Actions(
					ui.Action{Label: "Handle again", Href: ui.Path(ToMessages.Href, m.No, "retry"), Post: true, Needs: access.HandleBills, Hidden: settled},
					ui.Action{Label: "Set the message aside", Href: ui.Path(ToMessages.Href, m.No, "dismiss"), Needs: access.HandleBills, Hidden: settled},
				)),
			}
		},
	}
}

// Holidays is the table of exceptions to the working week.
var Holidays = ui.Table[bill.Holiday]{
	Title: "Holiday calendar", Empty: "No holiday is entered, so only Saturdays and Sundays put off a maturity.",
	Columns: func(h bill.Holiday) []ui.Fact {
		return []ui.Fact{
			ui.Day("Day", h.Day), ui.Label("Kind of day", h.Label()), ui.Text("Occasion", h.Name),
			ui.Custom("", ui.Action{Label: "Make ordinary", Href: ui.Path(ToHolidays.Href, h.Day, "clear"), Post: true, Needs: access.HandleBills, Hidden: h.Published}),
		}
	},
}
