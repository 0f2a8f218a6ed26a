package bill

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Party is one side of a trade.
type Party struct {
	Name    string `json:"name"`
	Bank    string `json:"bank"`
	Account string `json:"account"`
}

// Check refuses a party that a bill could not be sent to.
func (p Party) Check() error {
	return cmp.Or(
		fault.RequireText("counterparty.name", p.Name, maxNameLength),
		fault.RequireText("counterparty.bank", p.Bank, maxNameLength),
		fault.RequireText("counterparty.account", p.Account, maxCodeLength),
	)
}

// Holder is an institution or one of its enterprises, as the owner of bills.
type Holder struct {
	ID   HolderID
	Code string
	// Party has the bank account through which the holder's bills are paid.
	Party
}

// Check refuses a holder with no code or name.
func (h Holder) Check() error {
	return cmp.Or(fault.RequireText("code", h.Code, maxCodeLength), fault.RequireText("name", h.Name, maxNameLength))
}

// Holders is all of an institution's holders.
type Holders []Holder

// ByCode returns the holder with the code, if there is one.
func (holders Holders) ByCode(code string) (Holder, bool) {
	return holders.find(func(h Holder) bool { return h.Code == code })
}

// ByID returns the holder that a record names.
func (holders Holders) ByID(id HolderID) Holder {
	holder, _ := holders.find(func(h Holder) bool { return h.ID == id })
	return holder
}

// Named returns the holder that a party is, if it is one of ours.
func (holders Holders) Named(party Party) (Holder, bool) {
	return holders.find(func(h Holder) bool { return SameName(h.Name, party.Name) })
}

func (holders Holders) find(matches func(Holder) bool) (Holder, bool) {
	if i := slices.IndexFunc(holders, matches); i >= 0 {
		return holders[i], true
	}
	return Holder{}, false
}

// Misfit warns of a piece whose face suggests another holder, or the other side of the books.
func (holders Holders) Misfit(p Piece) phrase.Message {
	holder := holders.ByID(p.Holder)
	payee, ours := holders.Named(Party{Name: p.Face.Payee})
	switch owes := p.Face.Binds(holder.Name); {
	case p.Side == Receivable && owes:
		return phrase.Say("{0} drew or accepted bill {1}, so it is probably payable and not receivable.", holder.Name, p.Face.Number)
	case p.Side == Payable && !owes:
		return phrase.Say("{0} neither drew nor accepted bill {1}, so it probably does not owe it.", holder.Name, p.Face.Number)
	case p.Side == Receivable && ours && payee.ID != holder.ID:
		return phrase.Say("Bill {0} is made out to {1}, so it is probably that holder’s.", p.Face.Number, payee.Name)
	}
	return phrase.Message{}
}
