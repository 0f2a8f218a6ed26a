package prisoner

import (
	"slices"

	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// WingBatchKinds are the lists that a wing keeps: its wages and its orders.
var WingBatchKinds = []BatchKind{Wages, Charges}

// SeenBy reports whether the actor may know of the batch. A wing officer must have all its wings.
func (b Batch) SeenBy(actor access.Actor) bool {
	return !actor.KeptToWings() || len(b.Wings) > 0 && !slices.ContainsFunc(b.Wings, func(wing string) bool { return !actor.Sees(wing) })
}

// mayName reports whether all who see the batch see the other too. What is said of a batch is stored for each of its
// readers, so it depends on them and not on who checks it. Where this is false, the other is given by its No alone.
func (b Batch) mayName(other Batch) bool {
	return len(b.Wings) == 0 || other.SeenBy(access.Actor{Role: access.WingOfficer, Wings: b.Wings})
}

// Identify is IdentifyLines among the accounts that the batch may name. In a wing's batch, whoever checks it, a prisoner
// of another wing is as unknown as a wrong number. One who moved after the line was identified still has it due.
func (b Batch) Identify(lines []BatchLine, accounts []ledger.Account) {
	identified := make(map[ledger.AccountID]bool, len(lines))
	for _, line := range lines {
		identified[line.Account] = true
	}
	prisoners := make(map[string]ledger.Account, len(accounts))
	for _, account := range accounts {
		if len(b.Wings) == 0 || identified[account.ID] || slices.Contains(b.Wings, account.Wing) {
			prisoners[account.Number] = account
		}
	}
	before := slices.Clone(lines)
	IdentifyLines(b.Kind, lines, prisoners)
	if b.Kind == Refunds {
		refuseBlocked(lines, accounts)
	}
	if len(b.Wings) == 0 {
		return
	}
	for i, line := range lines {
		if line.Account != 0 || line.LeftOut || line.Unreadable {
			continue
		}
		lines[i].Problem = phrase.Say("There is no account {0} in {1}.", line.Number, access.SayWings(b.Wings))
		if before[i].Account != 0 { // the name may have come from the register
			lines[i].Name = ""
		}
	}
}
