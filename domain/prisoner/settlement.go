package prisoner

import (
	"cmp"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// SettlementKind says why an account is settled.
type SettlementKind string

// The kinds.
const (
	Release   SettlementKind = "release"
	Death     SettlementKind = "death"
	Transfer  SettlementKind = "transfer"
	Remainder SettlementKind = "remainder" // of money that reached an account after it closed
)

var settlementKindLabels = map[SettlementKind]phrase.Text{
	Release: "Release from prison", Death: "Death in custody", Transfer: "Transfer to another institution", Remainder: "Money left on a closed account",
}

// Label names the kind for people.
func (k SettlementKind) Label() phrase.Text { return settlementKindLabels[k] }

// DayLabel names the day on which the stay ended.
func (k SettlementKind) DayLabel() phrase.Text {
	if k == Death {
		return "Day of death"
	}
	return "Day of leaving"
}

// SettlementTerms are what the clerk says about a settlement.
type SettlementTerms struct {
	Account   ledger.AccountID `json:"account"`
	Kind      SettlementKind   `json:"kind"`
	Day       calendar.Day     `json:"day"`
	Reference string           `json:"reference"`
	Payee     payout.Payee     `json:"payee"`
	// Others are further payees, such as heirs. Payee gets what they leave.
	Others []Share `json:"others,omitempty"`
	// Cash is the part of the prisoner's money that is handed over in cash.
	Cash money.Amount `json:"cash,omitzero"`
	// Travel is an allowance in cash, from the institution's money.
	Travel money.Amount `json:"travel,omitzero"`
	// FurtherTravel says that Travel is due although an earlier release had an allowance too.
	FurtherTravel bool `json:"further_travel,omitempty"`
	// NotHanded says that the prisoner has not had the cash that this settlement calls off.
	NotHanded bool `json:"not_handed,omitempty"`
	// Destination is a pooled bank account of another institution of this
	// installation. It stands in for Payee.
	Destination string `json:"destination,omitempty"`
	// WriteOff leaves a debt that the reserve does not cover with the shortfall account.
	WriteOff bool `json:"write_off,omitempty"`
	// Unclaimed means that there is no Payee: what Others leave stays on the closed account until it is claimed.
	Unclaimed bool `json:"unclaimed,omitempty"`
}

// SettlementFigures say where an account's money goes.
type SettlementFigures struct {
	Personal money.Amount `json:"personal"`
	Labour   money.Amount `json:"labour"`
	Reserve  money.Amount `json:"reserve"`
	// A debt to the pool is Recovered from the reserve, and the rest is Unpaid.
	Recovered money.Amount `json:"recovered"`
	Unpaid    money.Amount `json:"unpaid"`
	// Uncollected is what court orders still want.
	Uncollected money.Amount `json:"uncollected"`
}

// Payable is what is paid out.
func (f SettlementFigures) Payable() money.Amount {
	return f.Personal + f.Labour + f.Reserve - f.Recovered
}

// transferDays is how long the money of a transfer may take before it is overdue.
const transferDays = 7

// Carried is what the institution that a prisoner is transferred to expects. Each bucket stays
// what it was, and so does the reserve that a debt has left.
func (f SettlementFigures) Carried(today calendar.Day) ledger.ReceiptTerms {
	reserve := f.Reserve - f.Recovered
	return ledger.ReceiptTerms{Amount: f.Payable(), Labour: f.Labour + reserve, Reserve: reserve, Carried: true, DueOn: today + transferDays}
}

// FiguresOf works out the figures of an account, which needs its holds.
func FiguresOf(account ledger.Account) SettlementFigures {
	f := SettlementFigures{Personal: account.Personal, Labour: account.Labour}
	var debt money.Amount
	for _, hold := range account.Holds {
		switch hold.Reason {
		case ledger.HoldReserve:
			f.Reserve += hold.Held()
		case ledger.HoldDebt:
			debt += hold.Wanted
		case ledger.HoldJudgment:
			f.Uncollected += hold.Wanted
		}
	}
	f.Recovered = min(debt, f.Reserve)
	f.Unpaid = debt - f.Recovered
	return f
}

// How long before and after the day on which a prisoner leaves it can be entered.
const (
	maxDaysAhead = 31
	maxDaysLate  = 3660
)

// Check refuses terms that do not fit the account as it stands.
func (t SettlementTerms) Check(account ledger.Account, today calendar.Day) error {
	figures, closed, last := FiguresOf(account), account.Status == ledger.Closed, today+maxDaysAhead
	if t.Kind == Death {
		last = today
	}
	switch {
	case t.Kind.Label() == "" || t.Destination != "" && t.Kind != Transfer || t.Unclaimed && !t.Kind.MayKeep():
		return fault.Invalid("invalid_settlement", "Choose why the account is settled.").On("kind")
	case closed && t.Kind != Remainder:
		return fault.Conflict("account_closed", "Account {0} is closed.", account.Number)
	case !closed && t.Kind == Remainder:
		return fault.Conflict("not_closed", "Account {0} is not closed.", account.Number)
	case closed && figures.Payable() == 0 && t.Travel == 0:
		return fault.Conflict("nothing_to_pay", "There is nothing to pay out.")
	case t.Day < today-maxDaysLate || t.Day > last:
		return fault.Invalid("invalid_day", "Choose a day from {0} to {1}.", today-maxDaysLate, last).On("day")
	case figures.Unpaid > 0 && !t.WriteOff:
		return fault.Invalid("unpaid_debt", "The prisoner would still owe the pool {0}. Take it in cash first, or ask to write it off.", figures.Unpaid).On("write_off")
	}
	return cmp.Or(fault.RequireText("reference", t.Reference, ledger.MaxNameLength), t.checkCash(figures.Payable()))
}

// CheckStay refuses a stay that ends before the day of its admission, which may be unknown.
func (t SettlementTerms) CheckStay(admitted calendar.Day) error {
	if t.Kind != Remainder && t.Day < admitted {
		return fault.Invalid("invalid_day", "The prisoner was only admitted on {0}.", admitted).On("day")
	}
	return nil
}

// Warnings are what the reviewer must not overlook in settling the named prisoner's account.
func (t SettlementTerms) Warnings(f SettlementFigures, name string) (warnings []phrase.Message) {
	warn := func(condition bool, message phrase.Message) {
		if condition {
			warnings = append(warnings, message)
		}
	}
	shares := t.Shares(f.Payable())
	warn(t.Kind == Release && (len(shares) > 1 || len(shares) == 1 && shares[0].Payee.Name != name), phrase.Say("The payee is not the prisoner."))
	warn(t.Kind == Death && len(shares) > 0, phrase.Say("Check the papers that show the payee to be the heir."))
	warn(f.Unpaid > 0, phrase.Say("A debt of {0} to the pool is written off. The institution bears it.", f.Unpaid))
	warn(f.Uncollected > 0 && t.Destination == "", phrase.Say("Court orders still want {0}. Collecting ends here: tell the court.", f.Uncollected))
	warn(f.Uncollected > 0 && t.Destination != "", phrase.Say("Court orders still want {0}. They go with the prisoner.", f.Uncollected))
	return warnings
}

// Obstacle is something to see to before an account can be settled.
type Obstacle struct {
	What phrase.Message
	// Link is the path of the page on which it is dealt with.
	Link string
}

// Obstacles returns what the account itself shows to be in the way. It needs its holds.
func Obstacles(account ledger.Account, accountPath string) (found []Obstacle) {
	if !account.Usable() {
		found = append(found, Obstacle{phrase.Say("This account was changed outside Bursar, and is stopped."), accountPath})
	}
	if account.InTransit > 0 {
		found = append(found, Obstacle{phrase.Say("{0} is in transit. Wait for the outcome, or cancel the payout.", account.InTransit), accountPath + "/transactions"})
	}
	for _, hold := range account.Holds {
		switch hold.Reason {
		case ledger.HoldReserve, ledger.HoldDebt:
		case ledger.HoldPayout:
			found = append(found, Obstacle{
				phrase.Say("A transaction of {0} is waiting for funds. Cancel it.", hold.Held()+hold.Wanted), "/transactions/" + hold.ID.String(),
			})
		case ledger.HoldJudgment:
			if hold.Held() > 0 {
				found = append(found, Obstacle{
					phrase.Say("Court order {0} holds {1}. Pay it to the creditor.", hold.Reference, hold.Held()), "/court-orders/" + hold.ID.String(),
				})
			}
		default:
			found = append(found, Obstacle{phrase.Say("A hold of {0} is open: {1}. Have it released.", hold.Held()+hold.Wanted, hold.Reason), accountPath + "/holds"})
		}
	}
	return found
}

// OwingOrder is a court order that was not collected in full when the prisoner left.
type OwingOrder struct {
	Reference string       `json:"reference"`
	Creditor  string       `json:"creditor"`
	Amount    money.Amount `json:"amount"`
}

// Settlement is one that was approved. It never changes.
type Settlement struct {
	ID           ref.ID   `json:"id"` // also its first payout's, if Payee got anything
	OtherPayouts []ref.ID `json:"other_payouts,omitempty"`
	// CameBack are the payouts of earlier settlements whose money this one paid out again.
	CameBack []ref.ID `json:"came_back,omitempty"`
	SettlementTerms
	SettlementFigures
	Name      string       `json:"name"`
	Wing      string       `json:"wing"`
	Owing     []OwingOrder `json:"owing,omitempty"`
	SettledOn calendar.Day `json:"settled_on"`
	Maker     string       `json:"maker"`
	Reviewer  string       `json:"reviewer"`
	// CashFrom is the bank account whose box pays any cash, and Handover the transaction by which it does.
	CashFrom ledger.BankAccountID `json:"cash_from,omitzero"`
	Handover ref.ID               `json:"handover,omitzero"`
	// Broken means that its seal did not fit.
	Broken bool `json:"-"`
}
