package payoutfile

import (
	"slices"
	"strings"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// Effect is what applying a row of a result file does.
type Effect int

// The effects.
const (
	Nothing    Effect = iota // the row is unclear, or fits no one payout
	Known                    // the books have it so already
	Settle                   // the payout succeeds
	Release                  // a reviewer is asked to give the money back
	Doubt                    // the outcome is unknown, and a discrepancy opens
	Contradict               // the payout has ended otherwise, and a discrepancy opens
)

// Label names the effect for people.
func (e Effect) Label() phrase.Text {
	return [...]phrase.Text{
		Nothing: "Settles nothing", Known: "Already recorded", Settle: "Paid", Release: "Failed: goes to review",
		Doubt: "Doubtful: opens a discrepancy", Contradict: "Contradicts the books",
	}[e]
}

// Finding is a row with what is made of it.
type Finding struct {
	Row
	Line   *Line // nil if the row fits no one payout
	Effect Effect
	Why    phrase.Message
}

// Judgement is all that is made of a result file.
type Judgement struct {
	Findings []Finding
	// Unmentioned counts the unsettled payouts that no row is about.
	Unmentioned int
	// ByAccount counts the rows that fit on account and amount alone.
	ByAccount int
}

// Sum counts and adds up the rows with any of the effects.
func (j Judgement) Sum(effects ...Effect) (count int, total money.Amount) {
	for _, finding := range j.Findings {
		if slices.Contains(effects, finding.Effect) {
			count, total = count+1, total+finding.Amount
		}
	}
	return count, total
}

// Judge decides what each row does to the file's payouts as they now stand. Only one
// plain word about one payout, with its amount and account, settles anything.
func (f File) Judge(rows []Row) Judgement {
	judged := Judgement{Findings: f.pair(rows)}
	mentions := map[*Line]int{}
	for _, finding := range judged.Findings {
		mentions[finding.Line]++
	}
	for i := range judged.Findings {
		if finding := &judged.Findings[i]; finding.Line != nil {
			finding.Effect, finding.Why = decide(finding.Row, *finding.Line, mentions[finding.Line])
			if len(finding.References) == 0 {
				judged.ByAccount++
			}
		}
	}
	for i := range f.Lines {
		if mentions[&f.Lines[i]] == 0 && f.Lines[i].State.InTransit() {
			judged.Unmentioned++
		}
	}
	return judged
}

func decide(row Row, line Line, mentions int) (Effect, phrase.Message) {
	paid := line.State == ledger.Success
	returned := line.State == ledger.Reversed || line.State == ledger.Failed && line.Current().Standing == payout.Paid
	switch {
	case mentions > 1:
		return Doubt, phrase.Say("The result file has more than one row for this payout.")
	case row.Status == Unclear:
		return Nothing, phrase.Say("The status is not plainly paid or failed.")
	case row.Amount != line.Amount:
		return Doubt, phrase.Say("The bank reports {0}, but the payout is for {1}.", row.Amount, line.Amount)
	case row.Account != "" && !sameAccount(row.Account, line.Payee.Account):
		return Doubt, phrase.Say("The bank reports the account {0}, but the payout is to {1}.", row.Account, line.Payee.Account)
	case line.State.InTransit() && row.Status == Paid:
		return Settle, phrase.Message{}
	case line.State.InTransit() && line.Review.IsZero():
		return Release, phrase.Message{}
	case line.State.InTransit():
		return Known, phrase.Say("Its failure awaits review.")
	case returned || paid == (row.Status == Paid):
		return Known, phrase.Message{}
	}
	return Contradict, phrase.Say("The bank reports “{0}”, but the payout has ended as “{1}”.", row.Words, line.State)
}

// pair finds each row's payout: by reference, and failing that by account and amount.
func (f File) pair(rows []Row) []Finding {
	byReference, byAmount := map[string]*Line{}, map[money.Amount][]*Line{}
	for i := range f.Lines {
		line := &f.Lines[i]
		byReference[Reference(line.ID)], byAmount[line.Amount] = line, append(byAmount[line.Amount], line)
	}
	findings := make([]Finding, len(rows))
	// The rows that each set of like payouts has, under the set's first.
	alike := map[*Line][]*Finding{}
	for i, row := range rows {
		finding := &findings[i]
		*finding = Finding{Row: row, Why: phrase.Say("No payout of this file fits.")}
		switch {
		case len(row.References) > 0:
			var named []*Line
			for _, reference := range row.References {
				if line := byReference[reference]; line != nil {
					named = append(named, line)
				}
			}
			if len(named) == 1 {
				finding.Line = named[0]
			}
		case row.Day != 0 && row.Day < f.Day-1: // the accounting day may be ahead of the bank's
			finding.Why = phrase.Say("It is dated {0}, before this file was exported.", row.Day)
		default:
			if fits := fitting(row, byAmount[row.Amount]); len(fits) > 0 {
				alike[fits[0]] = append(alike[fits[0]], finding)
			}
		}
	}
	for _, group := range alike {
		pairAlike(group, byAmount[group[0].Amount])
	}
	return findings
}

// pairAlike gives rows to payouts that nothing tells apart only where it makes no
// difference which gets which: there is a row for each, and all say the same.
func pairAlike(group []*Finding, sameAmount []*Line) {
	first := group[0].Row
	fits := fitting(first, sameAmount)
	unanimous := len(group) == len(fits) &&
		!slices.ContainsFunc(group, func(other *Finding) bool { return other.Status != first.Status || other.Account != first.Account })
	for i, finding := range group {
		switch {
		case len(fits) == 1 && finding.Account == first.Account:
			finding.Line = fits[0]
		case unanimous:
			finding.Line = fits[i]
		default:
			finding.Why = phrase.Say("Several payouts fit, and the row has no reference to tell them apart.")
		}
	}
}

func fitting(row Row, lines []*Line) (fits []*Line) {
	for _, line := range lines {
		if sameAccount(row.Account, line.Payee.Account) {
			fits = append(fits, line)
		}
	}
	return fits
}

// sameAccount allows a number that is masked in the middle, if four digits show.
func sameAccount(shown, account string) bool {
	const leastShown = 4
	first, last := strings.IndexByte(shown, '*'), strings.LastIndexByte(shown, '*')
	if first < 0 {
		return shown == account
	}
	head, tail := shown[:first], shown[last+1:]
	return len(head)+len(tail) >= leastShown && strings.HasPrefix(account, head) && strings.HasSuffix(account[len(head):], tail)
}
