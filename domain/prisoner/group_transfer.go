package prisoner

import (
	"slices"
	"strings"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// GroupState is where a transfer stands, at either end.
type GroupState string

// The states.
const (
	GroupInReview GroupState = "in_review"
	GroupRefused  GroupState = "refused"
	GroupPaying   GroupState = "paying"
	GroupOwed     GroupState = "owed" // the payment did not go through, and the prisoners have yet to get their money back
	GroupReturned GroupState = "returned"
	GroupExpected GroupState = "expected"
	GroupGivenUp  GroupState = "given_up"
	GroupDone     GroupState = "done"
)

var groupStateLabels = map[GroupState]phrase.Text{
	GroupInReview: "Transfer in review", GroupRefused: "Transfer not approved", GroupPaying: "Payment under way", GroupOwed: "Payment being given back",
	GroupReturned: "Back with the prisoners", GroupExpected: "Payment expected", GroupGivenUp: "No longer expected", GroupDone: "Money handed over",
}

// Label names the state for people.
func (s GroupState) Label() phrase.Text { return groupStateLabels[s] }

// Approved reports whether two people have agreed to the transfer.
func (s GroupState) Approved() bool { return s != GroupInReview && s != GroupRefused }

// GroupRecord is what both ends keep of a transfer.
type GroupRecord struct {
	// ID is also that of its review, and where it arrives that of the expected receipt.
	ID          ref.ID               `json:"id"`
	Incoming    bool                 `json:"incoming"`
	BankAccount ledger.BankAccountID `json:"bank_account"`
	GroupPayment

	// LeftOut is the sender's, and so are the Others, which are payments that did not go through. Round counts
	// the times that the money was taken from the prisoners, and Returned means that they have it again.
	LeftOut  []phrase.Message `json:"left_out,omitempty"`
	Others   []GroupPayment   `json:"others,omitempty"`
	Round    int              `json:"round,omitempty"`
	Returned bool             `json:"returned,omitempty"`

	// Wing and Numbers are the receiver's. Numbers are used in place of those of the list.
	Wing    string            `json:"wing,omitempty"`
	Numbers map[string]string `json:"numbers,omitempty"`

	No    int64      `json:"-"`
	State GroupState `json:"-"`
}

// GroupPayment is one payment of a transfer, with those whom it is for.
type GroupPayment struct {
	List Handover `json:"list"`
	// Accounts are those of the list's prisoners, in its order. Incoming, they are known once it is approved.
	Accounts []ledger.AccountID `json:"accounts"`

	// The rest is the sender's. Once a payment that was given back stands after all, TrueReturn is the id that its return would have.
	Payee      payout.Payee `json:"payee,omitzero"`
	Payout     ref.ID       `json:"payout,omitzero"`
	TrueReturn ref.ID       `json:"true_return,omitzero"`
}

func (p GroupPayment) has(t ledger.Transaction) bool {
	return t.ID == p.TrueReturn || !p.Payout.IsZero() && t.Original == p.Payout
}

// Standing returns the transfer as it is if the payment that a transaction is about, such as by a mistaken return, was made after all.
func (g GroupRecord) Standing(about ledger.Transaction) (_ GroupRecord, ours bool, _ error) {
	at := slices.IndexFunc(g.Others, func(p GroupPayment) bool { return p.has(about) })
	switch {
	case at < 0:
		return g, g.has(about), nil
	case !g.Returned:
		return g, true, fault.Conflict("paid_again",
			"Group transfer {0} has been paid again since. Cancel payout {1} first or, if it has left, have the other side send it back.", g.ID.Short(), g.Payout.Short())
	}
	g.Others = slices.Clone(g.Others)
	g.GroupPayment, g.Others[at] = g.Others[at], g.GroupPayment
	return g, true, nil
}

// Terms are those on which the group leaves.
func (g GroupRecord) Terms() GroupTerms {
	return GroupTerms{BankAccount: g.BankAccount, Day: g.List.Day, Reference: g.List.Document}
}

// StateBy works the state out from those of the review, and of the payout or the receipt.
func (g GroupRecord) StateBy(decided review.State, paid ledger.State, received ledger.ReceiptState) GroupState {
	switch {
	case decided == review.Pending:
		return GroupInReview
	case decided != review.Approved:
		return GroupRefused
	case g.Returned:
		return GroupReturned
	case paid.Unpaid():
		return GroupOwed
	case paid.InTransit():
		return GroupPaying
	case received == ledger.ReceiptExpected:
		return GroupExpected
	case received == ledger.ReceiptCancelled:
		return GroupGivenUp
	}
	return GroupDone
}

// Keeping returns the transfer with only some of its prisoners. If the total is then another, so is the list's revision.
func (g GroupRecord) Keeping(keeps func(ledger.AccountID, HandoverLine) bool) GroupRecord {
	var (
		lines    []HandoverLine
		accounts []ledger.AccountID
	)
	for i, line := range g.List.Prisoners {
		if keeps(g.Accounts[i], line) {
			lines, accounts = append(lines, line), append(accounts, g.Accounts[i])
		}
	}
	if list := g.List.With(lines); list.Total != g.List.Total {
		for _, other := range g.Others {
			list.Revision = max(list.Revision, other.List.Revision)
		}
		list.Revision++
		g.List, g.Accounts = list, accounts
	}
	return g
}

// Repeats reports whether loading a list would only repeat this earlier loading of it. It refuses a list that cannot take its place.
// An earlier revision can once its money has come, or this one's is no longer expected.
func (g GroupRecord) Repeats(list Handover, came bool) (bool, error) {
	_, had, err := g.List.File()
	if err != nil {
		return false, err
	}
	_, has, err := list.File()
	switch {
	case err != nil:
		return false, err
	case has == had:
		return g.State != GroupGivenUp, nil
	case list.Revision == g.List.Revision:
		return false, ErrHandoverChanged
	case g.State == GroupInReview:
		return false, fault.Conflict("handover_in_review", "Another revision of this list awaits review. Withdraw that first.").On("file")
	case g.State == GroupDone:
		return false, fault.Conflict("handover_received", "The money of another revision of this list has been credited. Undo that match if it is mistaken, or else send the second payment back.").On("file")
	case list.Revision < g.List.Revision && g.State != GroupGivenUp && !came:
		return false, fault.Conflict("handover_outdated",
			"A later revision of this list has been loaded. Load this one only once the statement shows its {0}, or after cancelling the expected receipt.", list.Total).On("file")
	}
	return false, nil
}

// Admitted returns, by their numbers on the list, the accounts of those whom earlier loadings of it admitted.
// It refuses a revision that gives any of them something else.
func (h Handover) Admitted(earlier []GroupRecord) (map[string]ledger.AccountID, error) {
	lines := make(map[string]HandoverLine, len(h.Prisoners))
	for _, line := range h.Prisoners {
		lines[line.Number] = line
	}
	accounts := map[string]ledger.AccountID{}
	for _, g := range earlier {
		for i, account := range g.Accounts {
			was := g.List.Prisoners[i]
			if line, listed := lines[was.Number]; listed && !line.Equal(was) {
				return nil, ErrHandoverChanged
			}
			accounts[was.Number] = account
		}
	}
	return accounts, nil
}

// Arriving returns the list's prisoners as the register is to have them. A day of release that it
// would refuse is dropped, since nobody here can correct the list.
func (g GroupRecord) Arriving(today calendar.Day) (arriving []Prisoner, _ error) {
	numbers := ledger.Numbers{}
	for _, line := range g.List.Prisoners {
		if number, renumbered := g.Numbers[line.Number]; renumbered {
			line.Number = number
		}
		if err := numbers.Add(line.Number); err != nil {
			return nil, fault.On("numbers", err)
		}
		if CheckReleaseOn(line.ReleaseOn, 0, today) != nil {
			line.ReleaseOn = 0
		}
		arriving = append(arriving, Prisoner{Number: line.Number, Name: line.Name, Wing: g.Wing, Grade: line.Grade, ReleaseOn: line.ReleaseOn})
	}
	return arriving, nil
}

// ParseNumbers reads lines that each have a number of the list, and then the one to use in its place.
func (h Handover) ParseNumbers(text string) (map[string]string, error) {
	numbers := map[string]string{}
	for row := range strings.Lines(text) {
		pair := strings.Fields(row)
		if len(pair) == 0 {
			continue
		}
		at := slices.IndexFunc(h.Prisoners, func(l HandoverLine) bool { return charset.Fold(l.Number) == charset.Fold(pair[0]) })
		if len(pair) != 2 || at < 0 || numbers[h.Prisoners[at].Number] != "" {
			return nil, fault.Invalid("invalid_number", "“{0}” must be a number of the list, given once, then a space and the new number.", strings.TrimSpace(row)).On("numbers")
		}
		numbers[h.Prisoners[at].Number] = pair[1]
	}
	return numbers, nil
}
