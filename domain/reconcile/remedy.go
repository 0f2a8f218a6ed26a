package reconcile

import (
	"slices"
	"strings"

	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Remedy is a way in which a person ends a discrepancy.
type Remedy string

// The remedies.
const (
	Charge    Remedy = "charge"
	MakeGood  Remedy = "make-good"
	NeverPaid Remedy = "never-paid"
	TakeSync  Remedy = "sync"
	WriteOff  Remedy = "write-off"
	BearLoss  Remedy = "bear-loss"
	BookCount Remedy = "book-count"
	GiveUp    Remedy = "give-up"
	Accept    Remedy = "accept"
)

var remedyWords = map[Remedy]struct{ label, does phrase.Text }{
	Charge:    {"Book the debit", "Post it to a house account, or to a prisoner. What a prisoner lacks becomes a debt, collected from later credits."},
	MakeGood:  {"Make good the rest", "A house account pays what the bank kept."},
	NeverPaid: {"Give the money back", "The bank has confirmed that it never paid. The money goes back to where it came from."},
	TakeSync:  {"Post the balance sync", "Take it from personal, labour and then frozen money, until the bank’s lines arrive. What the account lacks becomes a debt."},
	WriteOff:  {"Write the difference off", "A house account takes the difference. Do this only when the bank cannot say where it comes from."},
	BearLoss:  {"Book the cash as lost", "A house account bears the loss. The prisoners keep what their receipts say."},
	BookCount: {"Book the count", "The cash book follows the count. A house account bears what is short, or takes what is over."},
	GiveUp:    {"Stop expecting it", "Nothing is posted. If the money comes after all, it is treated like any other credit."},
	Accept:    {"Close with an explanation", "Nothing is posted. The explanation stays on record, and the same finding is not raised again."},
}

// Label names the remedy for people.
func (r Remedy) Label() phrase.Text { return remedyWords[r].label }

// Does says what the remedy does.
func (r Remedy) Does() phrase.Text { return remedyWords[r].does }

// Houses lists the house accounts that the remedy can post to. Suspense is never
// one, since each credit in it is accounted for by its line.
func (r Remedy) Houses() []ledger.AccountKind {
	switch r {
	case Charge:
		return match.Bearers
	case MakeGood:
		return slices.DeleteFunc(slices.Clone(match.Houses), ledger.AccountKind.ForCash)
	case WriteOff, BearLoss, BookCount:
		return []ledger.AccountKind{ledger.Shortfall, ledger.Fees}
	default:
		return nil
	}
}

// Remedies lists what can be done here about a discrepancy, the likeliest first.
// One with money that the books lack can never be merely accepted. Possible
// duplicates, unknown outcomes, stopped accounts and credits in suspense are ended
// on the pages of their own records, and any line on the match page.
func Remedies(f discrepancy.Finding) []Remedy {
	switch {
	case HoldsLine(f) && f.Kind != discrepancy.BrokenSeal:
		return []Remedy{Charge}
	case IsLeftOver(f) && f.Kind == discrepancy.Unaccounted:
		return []Remedy{WriteOff}
	case IsLeftOver(f):
		return []Remedy{TakeSync}
	case f.Kind == discrepancy.CashOverdue:
		return []Remedy{BearLoss}
	case f.Kind == discrepancy.CashMiscount:
		return []Remedy{BookCount}
	case f.Kind == discrepancy.ReceiptOverdue:
		return []Remedy{GiveUp}
	case IsMissing(f):
		return []Remedy{NeverPaid}
	case f.Kind == discrepancy.DoubtfulBooking, f.Kind == discrepancy.StatementConflict && f.Unbooked == 0:
		return []Remedy{Accept}
	case f.Kind == discrepancy.ShortReturn && f.Account == 0:
		return []Remedy{Accept}
	case f.Kind == discrepancy.ShortReturn:
		return []Remedy{MakeGood, Accept}
	case f.Unbooked != 0, f.Line != 0, f.Kind == discrepancy.OutcomeUnknown, StopsAccount(f):
		return nil
	default:
		return []Remedy{Accept}
	}
}

// StopsAccount reports whether the finding is about an account that is stopped until it is restarted.
func StopsAccount(f discrepancy.Finding) bool {
	return f.Kind == discrepancy.BrokenSeal && strings.HasPrefix(f.Cause, "account:")
}

// Choice is what a person decides about a discrepancy.
type Choice struct {
	Discrepancy discrepancy.ID `json:"discrepancy"`
	// Version is the one that they saw.
	Version int    `json:"version"`
	Remedy  Remedy `json:"remedy"`
	// House, or else the Prisoner with that number, takes what is posted.
	House    ledger.AccountKind `json:"house,omitempty"`
	Prisoner string             `json:"prisoner,omitempty"`
	Reason   string             `json:"reason"`
	// NotHanded are the settlements whose cash, they say, is not what a short count lacks.
	NotHanded []ref.ID `json:"not_handed,omitempty"`
}

// CheckApplies refuses a remedy that does not suit the discrepancy as it now stands.
func (c Choice) CheckApplies(d discrepancy.Discrepancy) error {
	if err := d.CheckUnchanged(c.Version); err != nil || slices.Contains(Remedies(d.Finding), c.Remedy) {
		return err
	}
	return fault.Invalid("no_such_remedy", "This remedy does not apply to discrepancy {0}, “{1}”.", d.ID, d.Kind)
}

// Check is CheckApplies for the whole choice.
func (c Choice) Check(d discrepancy.Discrepancy) error {
	if err := c.CheckApplies(d); err != nil {
		return err
	}
	switch {
	case c.House != "" && c.Prisoner != "":
		return fault.Invalid("two_accounts", "Name either a house account or a prisoner, and not both.").On("house")
	case c.House != "" && !slices.Contains(c.Remedy.Houses(), c.House), c.Prisoner != "" && c.Remedy != Charge:
		return fault.Invalid("invalid_house_account", "Choose another house account to bear this.").On("house")
	}
	if c.Remedy == TakeSync && c.Reason == "" { // Bursar asks for one by itself
		return nil
	}
	return fault.RequireText("reason", c.Reason, ledger.MaxTextLength)
}

// AsMatch returns a Charge as the match of the discrepancy's line to the account.
func (c Choice) AsMatch(d discrepancy.Discrepancy) match.Request {
	request := match.Request{Shares: []match.Share{{House: c.House, Prisoner: c.Prisoner}}, Reason: c.Reason}
	if d.Kind == discrepancy.PaidTwice || d.Kind == discrepancy.PaidAfterRefund {
		request.Records = []string{match.RecordKey(match.KindRepeat, d.Transaction)}
	}
	return request
}

var advice = map[discrepancy.Kind]phrase.Text{
	discrepancy.PaidAfterRefund:    "Do not pay again. The payee has the money and so has the account. Ask the bank to recall the payment, or book the debit once its line is here.",
	discrepancy.PaidTwice:          "Ask the bank to recall the second payment: its return closes this by itself. If it cannot be recalled, book the debit to whoever bears it.",
	discrepancy.BrokenSeal:         "Tell the administrator and the auditor. Someone, or something, has changed the database without going through Bursar.",
	discrepancy.BooksInconsistent:  "Tell the administrator and the auditor. This closes by itself once the records agree again.",
	discrepancy.OutcomeUnknown:     "Do not pay again. The bank’s later word, or the statement line, settles it. If a gapless statement shows no debit, two people can rule it failed.",
	discrepancy.ChannelConflict:    "Compare the payout with the statement, and ask the bank what really happened.",
	discrepancy.DoubtfulBooking:    "Compare what the bank now says with how the line was booked. Match it again, or close this if the booking was right.",
	discrepancy.WrongAmount:        "Ask the bank why the amounts differ. Then match the line and say who takes the difference.",
	discrepancy.UnexplainedDebit:   "Find out from the bank what it was. No prisoner’s money is touched until you book it. If the bank reverses it, this closes by itself.",
	discrepancy.NotOnStatement:     "Do not pay again. Get the bank’s latest lines: the debit closes this by itself.",
	discrepancy.AmbiguousMatch:     "Check the bank’s slip or portal, then say which it is. A later line may also settle it.",
	discrepancy.ShortReturn:        "The bank has probably kept a fee. Decide whether the institution or the account bears it.",
	discrepancy.SyncShortfall:      "Get the bank’s latest lines, and check the balance in the bank’s own app. A misread balance closes this by itself.",
	discrepancy.SyncToReview:       "The bank’s balance has fallen and no line says why. A supervisor decides whether the books follow it now.",
	discrepancy.StatementGap:       "Export a statement that spans the missing days, and import it. The missing deposits are then posted and this closes by itself.",
	discrepancy.StatementConflict:  "Ask the bank which is right, then open the statement line. There you can book it afresh, or record that the bank has withdrawn it.",
	discrepancy.Unconfirmed:        "Import a statement with balances up to today: that closes this by itself. Until then, nothing shows that the bank holds this money.",
	discrepancy.CashOverdue:        "Import a statement up to today: the cash’s line closes this by itself. Otherwise have someone else count the drawer and check the slip with the bank.",
	discrepancy.CashMiscount:       "Look for a handover that was not recorded, or cash drawn or paid in whose statement line is not booked. Then have someone else count again: a count that agrees closes this.",
	discrepancy.ReceiptOverdue:     "Import a statement up to today and look in suspense: the money’s line closes this by itself. Otherwise ask the payer.",
	discrepancy.RepeatedPurchase:   "Look at the till’s roll. If it shows one sale, close this. If it shows two, first enter the refunded one again as “Not at a till”.",
	discrepancy.Unaccounted:        "Most often a line is missing. Import a statement up to today: that closes this by itself.",
	discrepancy.UnidentifiedCredit: "The money is safe in suspense. Find out whose it is, then assign it or refund it.",
}

// Advice says what to do about a kind of discrepancy.
func Advice(kind discrepancy.Kind) phrase.Text { return advice[kind] }
