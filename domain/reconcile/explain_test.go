package reconcile_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

const amount = 500 * money.Yuan

var (
	day  = calendar.Date(2026, time.March, 2)
	noon = day.Start(time.UTC).Add(12 * time.Hour)
	wang = payout.Payee{Name: "王五", Account: "6200000000001234"}
	zhao = payout.Payee{Name: "赵六", Account: "6200000000005678"}
)

func ids(purpose string, parts ...string) ref.ID {
	return ref.ID(seal.Of(purpose).Text(fmt.Sprint(parts)).Hash())
}

// sent returns a payout that left at noon.
func sent(name string, to payout.Payee, state ledger.State) reconcile.Payout {
	return reconcile.Payout{Payout: payout.Payout{
		Transaction: ledger.Transaction{ID: ids(name), Kind: ledger.KindPayout, From: 1, State: state, Amount: amount, Uncleared: -amount},
		Payee:       to, Attempts: []payout.Attempt{{OpenSends: 1, SentAt: noon, PreFingerprints: []string{"before"}}},
	}}
}

func debit(shown payout.Payee) reconcile.Line {
	return reconcile.Line{Stored: statement.Stored{Line: statement.Line{BookedOn: day, Amount: -amount, Name: shown.Name, Account: shown.Account}}}
}

func at(clock time.Duration, line reconcile.Line) reconcile.Line {
	line.Time = statement.TimeOfDay{SinceMidnight: clock, Precision: time.Minute}
	return line
}

// outcomes says of each line which payout it settles, by its place, or how it is held.
func outcomes(payouts []reconcile.Payout, lines ...reconcile.Line) []string {
	said := make([]string, len(lines))
	for i := range lines {
		lines[i].ID, said[i] = int64(i), "none of ours"
	}
	plan := reconcile.Explain(lines, reconcile.Ours{Payouts: payouts, Zone: time.UTC, IDs: ids})
	for _, explanation := range reconcile.Join(plan.Steps...).Explanations {
		for i, p := range payouts {
			if p.ID == explanation.Links[0].Transaction {
				said[explanation.Line.ID] = strconv.Itoa(i)
			}
		}
	}
	for _, held := range plan.Held {
		said[held.Line] = string(held.Kind)
	}
	return said
}

func TestPayeeIsComparedAsBanksShowIt(t *testing.T) {
	t.Parallel()
	for shown, fits := range map[payout.Payee]bool{
		{}: true, {Name: "王 五"}: true, {Name: "王*"}: true, {Name: "*五"}: true, {Account: "6200 0000 0000 1234"}: true,
		{Account: "6200****1234"}: true, {Account: "xxx-x-x1234"}: true, {Account: "1234"}: true, {Account: "****"}: true,
		{Name: "WANG WU", Account: wang.Account}: true, {Name: "WANG WU", Account: "****1234"}: true,

		{Name: "赵六"}: false, {Name: "王五一"}: false, {Name: "赵*"}: false, {Account: "6200****5678"}: false,
		{Name: "王五", Account: zhao.Account}: false, {Name: "赵六", Account: "****1234"}: false,
	} {
		got := outcomes([]reconcile.Payout{sent("a", wang, ledger.Timeout)}, debit(shown))
		require.Equal(t, fits, got[0] == "0", "%+v is %s", shown, got[0])
	}
}

func TestLineSettlesNothingThatItCannotHaveFollowed(t *testing.T) {
	t.Parallel()
	listed, yesterday, fee := debit(wang), debit(wang), debit(payout.Payee{})
	listed.Fingerprint, yesterday.BookedOn, fee.Routine = "before", day-1, true
	for name, c := range map[string]struct {
		line reconcile.Line
		want string
	}{
		"the same day, with no time":     {debit(wang), "0"},
		"a clock two minutes behind":     {at(11*time.Hour+58*time.Minute, debit(wang)), "0"},
		"ten minutes earlier":            {at(11*time.Hour+50*time.Minute, debit(wang)), "none of ours"},
		"the day before":                 {yesterday, "none of ours"},
		"seen by Farm beforehand":        {listed, "none of ours"},
		"an equal fee that a rule knows": {fee, "none of ours"},
	} {
		require.Equal(t, []string{c.want}, outcomes([]reconcile.Payout{sent("a", wang, ledger.Timeout)}, c.line), name)
	}
}

func TestEqualPayoutsAreNeverSettledOnAGuess(t *testing.T) {
	t.Parallel()
	const ask = "ambiguous_match"
	blank, later := debit(payout.Payee{}), sent("b", zhao, ledger.Timeout)
	later.Attempts[0].SentAt = noon.Add(time.Hour)
	two := func(first ledger.State, to payout.Payee, second ledger.State) []reconcile.Payout {
		return []reconcile.Payout{sent("a", wang, first), sent("b", to, second)}
	}
	for name, c := range map[string]struct {
		payouts []reconcile.Payout
		lines   []reconcile.Line
		want    []string
	}{
		"the payee tells":                     {two(ledger.Timeout, zhao, ledger.Timeout), []reconcile.Line{debit(zhao)}, []string{"1"}},
		"it may be that of the one we know":   {two(ledger.Success, wang, ledger.Timeout), []reconcile.Line{debit(wang)}, []string{ask}},
		"one payee has a line for each":       {two(ledger.Success, wang, ledger.Timeout), []reconcile.Line{debit(wang), debit(wang)}, []string{"0", "1"}},
		"blank lines for two unknowns":        {two(ledger.Timeout, zhao, ledger.Timeout), []reconcile.Line{blank, blank}, []string{ask, ask}},
		"blank lines for two that are paid":   {two(ledger.Success, zhao, ledger.Success), []reconcile.Line{blank, blank}, []string{"0", "1"}},
		"a named line leaves one for a blank": {two(ledger.Timeout, zhao, ledger.Timeout), []reconcile.Line{blank, debit(wang)}, []string{"1", "0"}},
		"two blank lines for one unknown":     {[]reconcile.Payout{later}, []reconcile.Line{blank, blank}, []string{ask, ask}},
		"one line too many":                   {[]reconcile.Payout{later}, []reconcile.Line{debit(zhao), debit(zhao)}, []string{"0", "paid_twice"}},
		"a repeat of one that failed":         {[]reconcile.Payout{sent("a", wang, ledger.Timeout), failed()}, []reconcile.Line{debit(wang), debit(wang)}, []string{"0", "paid_after_refund"}},
		"the times tell": {
			[]reconcile.Payout{sent("a", wang, ledger.Timeout), later}, []reconcile.Line{at(12*time.Hour, blank), at(13*time.Hour, blank)}, []string{"0", "1"},
		},
	} {
		require.Equal(t, c.want, outcomes(c.payouts, c.lines...), name)
	}
}

func failed() reconcile.Payout {
	p := sent("failed", wang, ledger.Failed)
	p.Uncleared = 0
	return p
}

// BenchmarkExplain matches equal payouts, each to its own payee, among as many deposits.
func BenchmarkExplain(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("lines=", count), func(b *testing.B) {
			ours := reconcile.Ours{Zone: time.UTC, IDs: ids}
			var lines []reconcile.Line
			for i := range count / 2 {
				payee := payout.Payee{Name: fmt.Sprint("示例", i), Account: strconv.Itoa(6_200_000_000 + i)}
				deposit := debit(payee)
				deposit.Amount, deposit.Memo = amount, "4401000001 生活费"
				ours.Payouts, lines = append(ours.Payouts, sent(payee.Name, payee, ledger.Success)), append(lines, debit(payee), deposit)
			}
			for b.Loop() {
				require.Len(b, reconcile.Explain(lines, ours).Steps, count/2)
			}
		})
	}
}
