package statement

import (
	"cmp"
	"slices"
	"strings"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Conflict is a known line on which the bank has said two things.
type Conflict struct {
	Line    Stored
	Earlier Line
	// Later is the line as the batch has it, or nil if the batch leaves it out.
	Later *Line
}

// contradictedBy returns a sighting under the same serial that names another party or purpose.
func (k KnownLine) contradictedBy(seen Sighting) (Line, bool) {
	for _, earlier := range k.Sightings {
		if sayAlike(earlier, seen) {
			continue
		}
		a, b := traitsOf(&earlier.Line, earlier.Source), traitsOf(&seen.Line, seen.Source)
		if a.serial == "" || a.serial != b.serial {
			continue
		}
		otherNumber := hasOwnNumber(earlier.Memo, b.memo) && hasOwnNumber(seen.Memo, a.memo)
		// Two sources may show one party's card and account.
		otherAccount := a.source == b.source && accountsDiffer(a.account, b.account) && !mayBeRounded(a.account, b.account)
		if otherNumber || otherAccount || accountsDiffer(a.subAccount, b.subAccount) || a.source == b.source && textsDiffer(a.reference, b.reference) {
			return earlier.Line, true
		}
	}
	return Line{}, false
}

// hasOwnNumber reports whether a memo has a long number that another, normalised one lacks.
func hasOwnNumber(memo, other string) bool {
	return slices.ContainsFunc(longNumber.FindAllString(NFKC(memo), -1), func(number string) bool { return !strings.Contains(other, number) })
}

func (k KnownLine) hasSaid(seen Sighting) bool {
	return slices.ContainsFunc(k.Sightings, func(earlier Sighting) bool { return sayAlike(earlier, seen) })
}

func sayAlike(a, b Sighting) bool {
	return a.Memo == b.Memo && a.Account == b.Account && a.SubAccount == b.SubAccount && a.Reference == b.Reference
}

// omitted finds the known lines that a file should have and has not: those of a day that
// it has whole, and those whose balance places them between two of its lines.
func omitted(known []KnownLine, batch Batch, is, mayBe []int) (conflicts []Conflict) {
	if len(known) == 0 || len(batch.Extents) == 0 {
		return nil
	}
	whole := map[calendar.Day]bool{}
	for _, extent := range batch.Extents {
		for day := extent.Whole().From; day <= extent.WholeThrough; day++ {
			whole[day] = true
		}
	}
	shown, inDoubt := make([]bool, len(known)), make([]bool, len(known))
	first, last := len(known), none
	for i, k := range is {
		if k != none {
			shown[k], first, last = true, min(first, k), max(last, k)
		} else if k = mayBe[i]; k != none && known[k].Amount == batch.Lines[i].Amount {
			inDoubt[k] = true
		}
	}
	enclosed := false // since the last line that the file shows, each has followed on from the one before
	for k := range known {
		line := &known[k]
		enclosed = shown[k] || enclosed && first < k && k < last && followsOn(&known[k-1].Stored, &line.Stored)
		if shown[k] || inDoubt[k] || !line.counts() || line.Broken {
			continue
		}
		day := batch.onBankDay(line.Stored, *line).BookedOn
		mayComeLater := !line.filed() && line.Time.SinceMidnight >= lateEvening && !whole[day+1]
		if whole[day] && !mayComeLater || enclosed {
			conflicts = append(conflicts, Conflict{Line: line.Stored, Earlier: line.Line})
		}
	}
	return conflicts
}

// OmissionKey is the key of the discrepancy about a line that a later file leaves out.
func OmissionKey(line Stored) discrepancy.Key {
	return discrepancy.Key{BankAccount: line.BankAccount, Kind: discrepancy.StatementConflict, Cause: discrepancy.OmittedPrefix + line.Key.String()}
}

// Finding shows both of the bank's reports. The source names the later one.
func (c Conflict) Finding(source phrase.Message) discrepancy.Finding {
	line := c.Line
	finding := discrepancy.Finding{Key: OmissionKey(line), Amount: line.Amount, Line: line.ID}
	later := phrase.Say("No such line")
	if c.Later == nil {
		finding.Summary = phrase.Say("We have a line of {0} on {1}, but {2} spans that day and does not show it.", line.Amount, line.BookedOn, source)
	} else {
		later = particulars(*c.Later)
		finding.Cause = "conflict:" + line.Key.String() + ":" + ref.ID(seal.Of("conflict").Text(later.String()).Hash()).Short()
		finding.Summary = phrase.Say("The line of {0} on {1} has come again in {2} with other particulars. It stays booked as it was.", line.Amount, line.BookedOn, source)
	}
	finding.Evidence = []phrase.Fact{phrase.Is("Booking date", line.BookedOn), phrase.Is("Amount", line.Amount)}
	if serial := cmp.Or(line.Serial, line.Fingerprint); serial != "" {
		finding.Evidence = append(finding.Evidence, phrase.Is("Bank serial", serial))
	}
	finding.Evidence = append(finding.Evidence, phrase.Is("The bank first showed", particulars(c.Earlier)), phrase.Is("The bank now shows", later))
	return finding
}

func particulars(line Line) phrase.Message {
	return phrase.Literal(JoinMemo(line.Amount.Grouped(), line.Name, line.Account, line.SubAccount, line.Memo, line.Reference))
}
