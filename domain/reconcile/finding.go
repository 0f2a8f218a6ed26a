package reconcile

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

// A run finds some sorts of discrepancy afresh each time, and closes those of the
// sort that it no longer finds. Their causes tell them from those of other areas.
const (
	leftOverCause = "difference"
	faultPrefix   = "books:"
	missingPrefix = "missing:"
	// An import opens these, for lines that may be ones that we have and for gaps between statements.
	duplicatePrefix = "held:"
	gapPrefix       = "chain:"
)

// HoldsLine reports whether the finding is about a line that is left unbooked.
func HoldsLine(f discrepancy.Finding) bool {
	ofPayout := f.Kind == discrepancy.PaidTwice || f.Kind == discrepancy.PaidAfterRefund
	return f.Line != 0 && f.Kind != discrepancy.ShortReturn && (ofPayout || f.Cause == match.Cause(f.Line))
}

// IsLeftOver reports whether the finding is what the others leave of the difference.
func IsLeftOver(f discrepancy.Finding) bool { return f.Cause == leftOverCause }

// IsFault reports whether the finding comes from verifying recent postings.
func IsFault(f discrepancy.Finding) bool { return strings.HasPrefix(f.Cause, faultPrefix) }

// IsMissing reports whether the finding is a paid payout that statements lack.
func IsMissing(f discrepancy.Finding) bool { return strings.HasPrefix(f.Cause, missingPrefix) }

// LeftOver describes the part of the difference that no other discrepancy explains.
// For a sync that fell short, refusal says by how much.
func (b Books) LeftOver(bank ledger.BankAccountID, kind discrepancy.Kind, amount money.Amount, refusal phrase.Message) discrepancy.Finding {
	summary := phrase.Say("The bank has {0} less than our books lead to, and no line says why.", amount)
	switch {
	case amount < 0:
		summary = phrase.Say("The bank has {0} more than our books lead to. Nobody is credited until a line shows whose it is.", -amount)
	case kind == discrepancy.SyncShortfall:
		summary = phrase.Say("{0} has gone from the bank, which is more than the account holds, so nothing was posted. {1}", amount, refusal)
	}
	return discrepancy.Finding{
		Key: discrepancy.Key{BankAccount: bank, Kind: kind, Cause: leftOverCause}, Amount: -amount, Unbooked: amount, Summary: summary,
		Evidence: []phrase.Fact{
			phrase.Is("General ledger", b.GeneralLedger), phrase.Is("Bank balance", b.Figure.Balance),
			phrase.Is("Bank balance as of", phrase.Say("{0}, {1}", b.Figure.Day, b.Figure.Source())),
			phrase.Is("Net in transit", sum(b.Transit)), phrase.Is("Difference", b.Difference()),
		},
	}
}

// BreaksSeal reports whether a fault of the books is a seal that does not fit.
func BreaksSeal(what phrase.Message) bool { return strings.HasPrefix(string(what.Text), "The seal") }

// Fault describes something in an account's records that Bursar cannot have written.
func Fault(bank ledger.BankAccountID, account ledger.AccountID, number string, what phrase.Message) discrepancy.Finding {
	kind := discrepancy.BooksInconsistent
	if BreaksSeal(what) {
		kind = discrepancy.BrokenSeal
	}
	const digestBytes = 8
	digest := hex.EncodeToString(seal.Of("fault").Text(what.String()).Hash()[:digestBytes])
	return discrepancy.Finding{
		Key:     discrepancy.Key{BankAccount: bank, Kind: kind, Cause: faultPrefix + number + ":" + digest},
		Account: account, Summary: phrase.Say("{0}: {1}", number, what),
	}
}

// A paid payout is missing once statements have every line through the day after
// it or, lacking those, once the bank's figure is this many days younger.
const missingAfterDays = 3

// Missing describes the payouts that succeeded and should have been seen by now. One
// that a held line may belong to is part of that discrepancy already, and nobody is
// invited to give its money back.
func Missing(unseen []payout.Payout, open []discrepancy.Discrepancy, coverage statement.Coverage, figure Figure, zone *time.Location) (findings []discrepancy.Finding) {
	inDoubt, duplicates := map[string]bool{}, map[money.Amount]bool{}
	missing := map[ref.ID]discrepancy.Finding{}
	for _, d := range open {
		if IsMissing(d.Finding) {
			missing[d.Transaction] = d.Finding
		}
		for _, candidate := range d.Candidates {
			inDoubt[candidate] = true
		}
		if strings.HasPrefix(d.Cause, duplicatePrefix) {
			duplicates[d.Amount] = true
		}
	}
	for _, p := range unseen {
		sent, paid := calendar.Of(p.Current().SentAt, zone), calendar.Of(p.UpdatedAt, zone)
		if known, found := missing[p.ID]; found {
			findings = append(findings, known)
			continue
		}
		if !p.State.Ended() || inDoubt[p.ID.String()] || duplicates[-p.Amount] || !coverage.Covers(sent, paid+1) && figure.Day < paid+missingAfterDays {
			continue
		}
		findings = append(findings, discrepancy.Finding{
			Key:    match.MissingKey(p.Transaction),
			Amount: -p.Amount, Account: p.From, Transaction: p.ID, Evidence: p.Facts(),
			Summary: phrase.Say("Payout {0} to {1} was sent on {2} and reported as paid, but no statement line shows it.", p.ID.Short(), p.Payee.Name, sent),
		})
	}
	return findings
}

// PossibleDuplicate describes a held line. WeighDuplicates decides whether it is part of the difference.
func PossibleDuplicate(line statement.Stored) discrepancy.Finding {
	return discrepancy.Finding{
		Key:    discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.AmbiguousMatch, Cause: duplicatePrefix + line.Key.String()},
		Amount: line.Amount, Line: line.ID, Evidence: line.Facts(),
		Summary: phrase.Say("A line of {0} on {1} may be one that we already have. It is not posted until someone decides.", line.Amount, line.BookedOn),
	}
}

// Gaps describes the breaks in a chain of statements. Several may end on one day.
func Gaps(bank ledger.BankAccountID, gaps []statement.Gap) (findings []discrepancy.Finding) {
	onDay := map[calendar.Day]int{}
	for _, gap := range gaps {
		onDay[gap.Before]++
		findings = append(findings, discrepancy.Finding{
			Key:    discrepancy.Key{BankAccount: bank, Kind: discrepancy.StatementGap, Cause: gapPrefix + gap.Before.String() + ":" + strconv.Itoa(onDay[gap.Before])},
			Amount: gap.Missing, Unbooked: -gap.Missing, Summary: gap.Describe(),
		})
	}
	return findings
}

// IsGap reports whether the finding is one of those of Gaps.
func IsGap(f discrepancy.Finding) bool { return strings.HasPrefix(f.Cause, gapPrefix) }
