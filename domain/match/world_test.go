package match_test

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

const (
	amount = 500 * money.Yuan

	zhang = "4401000011"
	li    = "4401000012"
	zhao  = "4401000014"
)

var (
	day    = calendar.Date(2026, time.March, 2)
	noon   = day.Start(time.UTC).Add(12 * time.Hour)
	father = payout.Payee{Name: "王五", Account: "6200000000001234"}
	mother = payout.Payee{Name: "孙七", Account: "6200000000005678"}
	nobody payout.Payee

	zhangs   = ledger.Account{ID: 1, BankAccount: 1, Kind: ledger.Prisoner, Number: zhang}
	fees     = ledger.Account{ID: 10, BankAccount: 1, Kind: ledger.Fees}
	suspense = ledger.Account{ID: 11, BankAccount: 1, Kind: ledger.Suspense}
	canteen  = ledger.Account{ID: 12, BankAccount: 1, Kind: ledger.Canteen}
)

func ids(purpose string, parts ...string) ref.ID {
	return ref.ID(seal.Of(purpose).Text(fmt.Sprint(parts)).Hash())
}

// world is a bank account with a few prisoners, and whatever records a test adds.
type world struct {
	match.Records
	registered, seen []match.Payer
	settings         settings.Settings
}

func (w world) matcher(stored ...statement.Stored) *match.Matcher {
	accounts := []ledger.Account{
		{ID: 1, Number: zhang, Name: "张三", Wing: "一监区"}, {ID: 2, Number: li, Name: "李四", Wing: "二监区"},
		{ID: 3, Number: zhao, Name: "赵六", Wing: "十二监区"}, {ID: 4, Number: "4401000015", Name: "张三丰", Wing: "一监区"},
		{ID: 5, Number: "4401007777", Name: "赵六", Wing: "一监区"},
	}
	for i := range accounts {
		accounts[i].BankAccount, accounts[i].Kind = 1, ledger.Prisoner
	}
	if w.Bank.Kind == ledger.Dedicated {
		accounts = accounts[:1]
	}
	w.Bank.ID, w.Zone, w.IDs, w.Prisoners, w.Payers = 1, time.UTC, ids, match.NewDirectory(accounts, nil), match.NewPayers(w.registered, w.seen)
	w.Limits = &match.DepositLimits{Settings: w.settings, Payers: w.Payers, Received: map[match.AccountMonth]money.Amount{}}
	w.Houses = map[ledger.AccountKind]*ledger.Account{
		ledger.Fees: new(fees), ledger.Suspense: new(suspense),
	}
	w.Payouts = slices.Clone(w.Payouts)
	lines := make([]match.Line, len(stored))
	for i := range stored {
		stored[i].ID, stored[i].Key = int64(i), ids("line", strconv.Itoa(i))
		lines[i] = match.NewLine(&stored[i], w.Prisoners)
		if stored[i].Status == statement.InSuspense {
			lines[i].Credit = &match.SuspenseCredit{Line: stored[i], Amount: stored[i].Amount, Entered: ids("statement line", stored[i].Key.String())}
		}
	}
	return match.New(w.Records, lines)
}

// outcomes says what becomes of each line: its status with the records or the account that it is booked to, or its discrepancy.
func (w world) outcomes(lines ...statement.Stored) []string {
	said := make([]string, len(lines))
	for step := range w.matcher(lines...).Plan() {
		for _, e := range step.Explanations {
			said[e.Line.ID] = string(e.As)
			for _, link := range e.Links {
				if at := slices.IndexFunc(w.Payouts, func(p match.Payout) bool { return p.ID == link.Transaction }); at >= 0 {
					said[e.Line.ID] += " " + strconv.Itoa(at)
				}
			}
			if e.As == statement.AsDeposit {
				said[e.Line.ID] += " " + strconv.Itoa(int(step.Orders[0].(ledger.Credit).Account))
			}
		}
		for _, held := range step.Held {
			said[held.Line] = string(held.Kind)
		}
	}
	return said
}

// sent returns a payout of Zhang's that left at noon.
func sent(name string, to payout.Payee, state ledger.State) match.Payout {
	p := match.Payout{Payout: payout.Payout{
		Transaction: ledger.Transaction{ID: ids(name), Kind: ledger.KindPayout, From: 1, State: state, Amount: amount, Uncleared: -amount, UpdatedAt: noon},
		Payee:       to, Attempts: []payout.Attempt{{OpenSends: 1, SentAt: noon, PreFingerprints: []string{"before"}}},
	}}
	if state == ledger.Failed {
		p.Uncleared = 0
	}
	return p
}

// debited returns a payout whose debit the statement has shown.
func debited(name string, to payout.Payee) match.Payout {
	p := sent(name, to, ledger.Success)
	p.Uncleared, p.DebitedOn = 0, day
	return p
}

func with(payouts ...match.Payout) world { return world{Records: match.Records{Payouts: payouts}} }

func line(amount money.Amount, party payout.Payee, memo string) statement.Stored {
	return statement.Stored{
		BankAccount: 1, Status: statement.Unexplained,
		Line: statement.Line{BookedOn: day, Amount: amount, Name: party.Name, Account: party.Account, Memo: memo},
	}
}

func debit(party payout.Payee) statement.Stored { return line(-amount, party, "") }

func at(clock time.Duration, line statement.Stored) statement.Stored {
	line.Time = statement.TimeOfDay{SinceMidnight: clock, Precision: time.Minute}
	return line
}

// summarised returns the line as a file shows it that keeps the bank's text apart from the payer's.
func summarised(summary string, line statement.Stored) statement.Stored {
	line.Summary, line.Memo = summary, statement.JoinMemo(summary, line.Memo)
	return line
}

func lines(all ...statement.Stored) []statement.Stored { return all }

func inStatus(status statement.Status, line statement.Stored) statement.Stored {
	line.Status = status
	return line
}

// posts says what the steps order, with accounts by their ids.
func posts(steps ...match.Step) (said []string) {
	for _, step := range steps {
		for _, order := range step.Orders {
			switch o := order.(type) {
			case ledger.Credit:
				said = append(said, fmt.Sprintf("%s %s to %d", o.Kind, o.Amount, o.Account))
			case ledger.Debit:
				said = append(said, fmt.Sprintf("%s %s from %d", o.Kind, o.Amount, o.Account))
			case ledger.Transfer:
				said = append(said, fmt.Sprintf("%s %s from %d to %d", o.Kind, o.Amount, o.From, o.To))
			case ledger.Reverse:
				said = append(said, "reverse")
			case ledger.Clear:
				said = append(said, "clear "+o.Amount.String())
			case ledger.Unclear:
				said = append(said, "unclear "+o.Amount.String())
			default:
				said = append(said, fmt.Sprintf("%T", o))
			}
		}
	}
	return said
}

func (w world) plan(lines ...statement.Stored) []match.Step {
	return slices.Collect(w.matcher(lines...).Plan())
}
