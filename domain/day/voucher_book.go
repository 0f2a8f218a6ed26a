package day

import (
	"cmp"
	"fmt"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Voucher sums one kind of business over a day or a month, for the general accounts.
type Voucher struct {
	// Period is what it covers. It is dated the last of those days.
	Period
	// Number counts from 1 in each month, and in a new series after lost work. It is zero while the voucher could still come out otherwise.
	Number int
	Kind   ledger.Kind
	// Lines each have a debit or a credit, the debits first.
	Lines []ledger.JournalLine
}

// Reference is the number with its month, such as 2027-02-014. A provisional voucher has none.
func (v Voucher) Reference() string {
	if v.Number == 0 {
		return ""
	}
	year, month, _ := v.To.Date()
	return fmt.Sprintf("%d-%02d-%03d", year, month, v.Number)
}

// Summary says what the voucher is for.
func (v Voucher) Summary() phrase.Message {
	if v.From == v.To {
		return phrase.Say("{0}, on {1}", v.Kind, v.To)
	}
	return phrase.Say("{0}, from {1} to {2}", v.Kind, v.From, v.To)
}

// VoucherSpan is a day or a month, with what was posted in it.
type VoucherSpan struct {
	Period
	// Cut means that it is only a part of its month.
	Cut   bool
	Lines []ledger.JournalLine
}

// VoucherSpans returns the spans of one month that a period's vouchers depend on. By day they start
// with the month, since its earlier vouchers decide the later ones' numbers.
func VoucherSpans(period Period, month calendar.Day, monthly bool) (spans []VoucherSpan) {
	whole := Period{From: month, To: month.AddMonths(1) - 1}
	part := Period{From: max(whole.From, period.From), To: min(whole.To, period.To)}
	if monthly {
		return []VoucherSpan{{Period: part, Cut: part != whole}}
	}
	for date := month; date <= part.To; date++ {
		spans = append(spans, VoucherSpan{Period: Period{From: date, To: date}})
	}
	return spans
}

// VoucherBook is a period's vouchers, between the balances at its ends.
type VoucherBook struct {
	Period
	Institution, Currency string
	ClosedThrough         calendar.Day
	Chart                 Chart
	Opening, Closing      ledger.HeadBalances
	Vouchers              []Voucher
	Losses                VoucherLosses
}

// Replaces says which vouchers must leave the general accounts before this book's can go in, or nothing.
// Lost work comes again on the day of its new entry, so any later voucher may repeat it.
func (b VoucherBook) Replaces() phrase.Message {
	if awaited, waits := b.Losses.Awaited(); waits && b.To >= awaited.From {
		return awaited.Instruction()
	}
	return phrase.Message{}
}

// AddMonth adds the vouchers of one month's spans. Days close in order and never change, so a
// number depends on nothing that can: not on the period, nor on the account codes.
func (b *VoucherBook) AddMonth(spans []VoucherSpan) {
	var series, count int
	awaited, waits := b.Losses.Awaited()
	for _, span := range spans {
		if next := b.Losses.series(span.To); next != series {
			series, count = next, 0
		}
		final := !span.Cut && span.To <= b.ClosedThrough && (!waits || span.To < awaited.From)
		for _, voucher := range span.vouchers() {
			if count++; final {
				voucher.Number = series + count
			}
			if span.From >= b.From {
				b.Vouchers = append(b.Vouchers, voucher)
			}
		}
	}
}

// vouchers are in the order of their kinds' names, which no new kind disturbs. A kind with damaged
// entries balances only with the correction that its day took in, so the two share a voucher.
func (s VoucherSpan) vouchers() (vouchers []Voucher) {
	off := map[ledger.Kind]money.Amount{}
	for _, line := range s.Lines {
		off[line.Kind] += line.Debit - line.Credit
	}
	byKind := map[ledger.Kind][]ledger.JournalLine{}
	for _, line := range ledger.SumJournal(s.Lines) {
		kind := line.Kind
		if off[kind] != 0 {
			kind = ledger.KindCorrection
		}
		byKind[kind] = append(byKind[kind], line)
	}
	for kind, lines := range byKind {
		vouchers = append(vouchers, Voucher{Period: s.Period, Kind: kind, Lines: oneSided(lines)})
	}
	slices.SortFunc(vouchers, func(a, b Voucher) int { return cmp.Compare(a.Kind, b.Kind) })
	return vouchers
}

// oneSided nets nothing, so that the general accounts show the same turnover as the trial balance.
func oneSided(lines []ledger.JournalLine) []ledger.JournalLine {
	var debits, credits []ledger.JournalLine
	for _, line := range lines {
		if line.Debit != 0 {
			debits = append(debits, ledger.JournalLine{Kind: line.Kind, Head: line.Head, Debit: line.Debit})
		}
		if line.Credit != 0 {
			credits = append(credits, ledger.JournalLine{Kind: line.Kind, Head: line.Head, Credit: line.Credit})
		}
	}
	return append(debits, credits...)
}

// Trial sets the vouchers between the balances, which were not worked out from them.
func (b VoucherBook) Trial() ledger.TrialBalance {
	var lines []ledger.JournalLine
	for _, voucher := range b.Vouchers {
		lines = append(lines, voucher.Lines...)
	}
	return ledger.NewTrialBalance(b.Opening, lines, b.Closing)
}

// Faults says where the vouchers do not balance, or do not lead to the closing balances.
func (b VoucherBook) Faults() []phrase.Message {
	faults := b.Trial().Faults()
	for _, voucher := range b.Vouchers {
		var off money.Amount
		for _, line := range voucher.Lines {
			off += line.Debit - line.Credit
		}
		if off != 0 {
			faults = append(faults, phrase.Say("The debits and credits of {0} differ by {1}.", voucher.To, off.Abs()))
		}
	}
	return faults
}

// Provisional says why the vouchers are not final, or nothing if they are.
func (b VoucherBook) Provisional() phrase.Message {
	if first := b.Replaces(); !first.IsZero() {
		return first
	}
	if b.To > b.ClosedThrough {
		return phrase.Say("{0} is not closed. Close the days, or end the period earlier.", max(b.From, b.ClosedThrough+1))
	}
	for _, voucher := range b.Vouchers {
		if voucher.Number == 0 {
			month := voucher.From.MonthStart()
			return phrase.Say("The vouchers of {0} to {1} are by month. Choose all of those days.", month, month.AddMonths(1)-1)
		}
	}
	return phrase.Message{}
}
