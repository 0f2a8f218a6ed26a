package payout

import (
	"slices"
	"strings"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// ResultEffect is what applying a row of a result file does.
type ResultEffect int

// The effects.
const (
	ResultChangesNothing ResultEffect = iota // the row is unclear, or fits no one payout
	ResultKnown                              // the books have it so already
	ResultSettles                            // the payout succeeds
	ResultReleases                           // a reviewer is asked to give the money back
	ResultDoubts                             // the outcome is unknown, and a discrepancy opens
	ResultContradicts                        // the payout has ended otherwise, and a discrepancy opens
)

// Label names the effect for people.
func (e ResultEffect) Label() phrase.Text {
	return [...]phrase.Text{
		ResultChangesNothing: "Settles nothing", ResultKnown: "Already recorded", ResultSettles: "Paid", ResultReleases: "Failed: goes to review",
		ResultDoubts: "Doubtful: opens a discrepancy", ResultContradicts: "Contradicts the books",
	}[e]
}

// ResultFinding is a row with what is made of it.
type ResultFinding struct {
	ResultRow
	Line   *FileLine // nil if the row fits no one payout
	Effect ResultEffect
	Why    phrase.Message
}

// ResultJudgement is all that is made of a result file.
type ResultJudgement struct {
	Findings []ResultFinding
	// Unmentioned counts the unsettled payouts that no row is about.
	Unmentioned int
	// ByAccount counts the rows that fit on account and amount alone.
	ByAccount int
}

// Sum counts and adds up the rows with any of the effects.
func (j ResultJudgement) Sum(effects ...ResultEffect) (count int, total money.Amount) {
	for _, finding := range j.Findings {
		if slices.Contains(effects, finding.Effect) {
			count, total = count+1, total+finding.Amount
		}
	}
	return count, total
}

// Judge decides what each row does to the file's payouts as they now stand. Only one
// plain status of one payout, with its amount and account, settles anything.
func (f File) Judge(rows []ResultRow) ResultJudgement {
	judged := ResultJudgement{Findings: f.pair(rows)}
	mentions := map[*FileLine]int{}
	for _, finding := range judged.Findings {
		mentions[finding.Line]++
	}
	for i := range judged.Findings {
		if finding := &judged.Findings[i]; finding.Line != nil {
			finding.Effect, finding.Why = effectOf(finding.ResultRow, *finding.Line, mentions[finding.Line])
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

func effectOf(row ResultRow, line FileLine, mentions int) (ResultEffect, phrase.Message) {
	paid := line.State == ledger.Success
	returned := line.State == ledger.Reversed || line.State == ledger.Failed && line.Current().Standing == Paid
	switch {
	case mentions > 1:
		return ResultDoubts, phrase.Say("The result file has more than one row for this payout.")
	case row.Status == RowUnclear:
		return ResultChangesNothing, phrase.Say("The status is not plainly paid or failed.")
	case row.Amount != line.Amount:
		return ResultDoubts, phrase.Say("The bank reports {0}, but the payout is for {1}.", row.Amount, line.Amount)
	case row.Account != "" && !sameAccount(row.Account, line.Payee.Account):
		return ResultDoubts, phrase.Say("The bank reports the account {0}, but the payout is to {1}.", row.Account, line.Payee.Account)
	case line.State.InTransit() && row.Status == RowPaid:
		return ResultSettles, phrase.Message{}
	case line.State.InTransit() && line.Review.IsZero():
		return ResultReleases, phrase.Message{}
	case line.State.InTransit():
		return ResultKnown, phrase.Say("Its failure awaits review.")
	case returned || paid == (row.Status == RowPaid):
		return ResultKnown, phrase.Message{}
	}
	return ResultContradicts, phrase.Say("The bank reports “{0}”, but the payout has ended as “{1}”.", row.Words, line.State)
}

// pair finds each row's payout: by reference, and failing that by account and amount.
func (f File) pair(rows []ResultRow) []ResultFinding {
	byReference, byAmount := map[string]*FileLine{}, map[money.Amount][]*FileLine{}
	for i := range f.Lines {
		line := &f.Lines[i]
		byReference[Reference(line.ID)], byAmount[line.Amount] = line, append(byAmount[line.Amount], line)
	}
	findings := make([]ResultFinding, len(rows))
	// The rows that each set of like payouts has, under the set's first.
	alike := map[*FileLine][]*ResultFinding{}
	for i, row := range rows {
		finding := &findings[i]
		*finding = ResultFinding{ResultRow: row, Why: phrase.Say("No payout of this file fits.")}
		switch {
		case len(row.References) > 0:
			var named []*FileLine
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
			if fits := linesToAccount(row, byAmount[row.Amount]); len(fits) > 0 {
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
func pairAlike(group []*ResultFinding, sameAmount []*FileLine) {
	first := group[0].ResultRow
	fits := linesToAccount(first, sameAmount)
	unanimous := len(group) == len(fits) &&
		!slices.ContainsFunc(group, func(other *ResultFinding) bool { return other.Status != first.Status || other.Account != first.Account })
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

func linesToAccount(row ResultRow, lines []*FileLine) (fits []*FileLine) {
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
