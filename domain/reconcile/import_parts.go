package reconcile

import (
	"slices"

	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// AcceptParts is acceptFile for each member of a ZIP, or else for the file itself, with one report on them all.
func AcceptParts(file bankfile.File, bank ledger.BankAccount, all []ledger.BankAccount, currency string) (parts []AcceptedFile, report ImportReport, err error) {
	report = ImportReport{Format: file.Format, Members: len(file.Members)}
	belongsHere := func(s statement.Statement) bool { return s.Account == "" || isOf(s, bank) || !isOfAny(s, all) }
	for _, member := range file.Parts() {
		if !slices.ContainsFunc(member.Statements, belongsHere) {
			for _, s := range member.Statements {
				report.warnOfAccount(s.Account)
			}
			continue
		}
		part, err := acceptFile(member, bank, all, currency)
		if err != nil {
			return nil, ImportReport{}, bankfile.InMember(member.Name, err)
		}
		if len(parts) == 0 {
			report.From, report.Opening = part.Report.From, part.Report.Opening
		}
		report.add(part)
		parts = append(parts, part)
	}
	if first := file.Parts()[0]; len(parts) == 0 {
		return nil, ImportReport{}, bankfile.InMember(first.Name, otherAccount(first.Statements[0], bank))
	}
	return parts, report, nil
}

func (r *ImportReport) add(part AcceptedFile) {
	own := part.Report
	if own.To >= r.To {
		r.To, r.Closing = own.To, own.Closing
	}
	if r.From == 0 {
		r.From = own.From
	}
	r.Lines, r.In, r.Out, r.Unsigned = r.Lines+own.Lines, r.In+own.In, r.Out+own.Out, r.Unsigned || own.Unsigned
	r.Encodings = slices.Compact(slices.Sorted(slices.Values(append(r.Encodings, own.Encodings...))))
	for _, warning := range own.Warnings {
		if part.Member != "" {
			warning = phrase.Say("{0}: {1}", part.Member, warning)
		}
		r.warn(warning)
	}
}

// DiscountRepeats takes the lines that an earlier member had out of the sums. The ids are
// those of the stored lines that they are, and are added to the counted ones.
func (r *ImportReport) DiscountRepeats(lines []statement.Line, ids []int64, counted map[int64]bool) {
	for at, id := range ids {
		if amount := lines[at].Amount; counted[id] {
			r.In, r.Out = r.In-max(amount, 0), r.Out-max(-amount, 0)
		}
		counted[id] = true
	}
}
