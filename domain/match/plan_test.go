package match_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Whatever the lines and payouts: each line is booked or held once, its links come to its amount, no
// payout is cleared twice or both settled and failed, and no two postings share an id.
func TestPlanAccountsForEachLineOnce(t *testing.T) {
	t.Parallel()
	parties := []payout.Payee{father, mother, nobody}
	states := []ledger.State{ledger.Success, ledger.Timeout, ledger.BankSubmitted, ledger.Failed}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		var w world
		for i := range random.IntN(4) {
			p := sent(strconv.Itoa(i), parties[random.IntN(2)], states[random.IntN(len(states))])
			p.File = []string{"", "", "P260302-ABCDEF"}[random.IntN(3)]
			w.Payouts = append(w.Payouts, p)
		}
		memos := []string{"", "", "退汇", "冲正", zhang, "批量代发", "PO" + ids("0").Short()}
		all := make([]statement.Stored, 1+random.IntN(6))
		for i := range all {
			all[i] = line([]money.Amount{-amount, -amount, amount, amount - 200, -2 * amount}[random.IntN(5)], parties[random.IntN(3)], memos[random.IntN(len(memos))])
		}

		decided, once := make([]int, len(all)), map[string]bool{}
		first := func(what string, id ref.ID) {
			require.False(t, once[what+id.String()], "seed %d: %s twice", seed, what)
			once[what+id.String()] = true
		}
		for _, step := range w.plan(all...) {
			for _, e := range step.Explanations {
				decided[e.Line.ID]++
				var linked money.Amount
				for _, link := range e.Links {
					linked += link.Amount
				}
				// Lines that only cancel each other have no transaction to be linked to.
				if len(e.Links) > 0 || e.As != statement.AsReturn {
					require.Equal(t, e.Line.Amount, linked, "seed %d", seed)
				}
			}
			for _, held := range step.Held {
				decided[held.Line]++
			}
			for _, ending := range slices.Concat(step.Settle, step.Fail) {
				first("ended", ending.Payout)
			}
			for _, order := range step.Orders {
				switch o := order.(type) {
				case ledger.Clear:
					first("cleared", o.Transaction)
				case ledger.Credit:
					first("posted", o.ID)
				case ledger.Reverse:
					first("posted", o.ID)
				}
			}
		}
		require.Equal(t, slices.Repeat([]int{1}, len(all)), decided, "seed %d", seed)
	}
}

func TestReturnGoesByWhatBecameOfItsPayout(t *testing.T) {
	t.Parallel()
	back := line(amount, father, "退汇")
	borne := func(state ledger.State, ownDebit bool) world {
		p := debited("a", father)
		p.State, p.Losses = state, []match.Loss{{Account: fees.ID, Amount: amount, OwnDebit: ownDebit}}
		return with(p)
	}
	returned := debited("a", father)
	returned.State = ledger.Reversed
	for name, c := range map[string]struct {
		world world
		want  string
	}{
		"it succeeded":             {with(debited("a", father)), "reverse"},
		"reversed against a house": {borne(ledger.Reversed, true), "return 500.00 to 10"},
		"paid twice":               {borne(ledger.Success, false), "return 500.00 to 10"},
		"its debit is unseen":      {with(sent("a", father, ledger.Success)), "deposit 500.00 to 11"},
		"it has come back already": {with(returned), "deposit 500.00 to 11"},
	} {
		assert.Equal(t, []string{c.want}, posts(c.world.plan(back)...), name)
	}

	bounced := with(sent("a", father, ledger.Timeout)).plan(debit(father), back)
	require.Len(t, bounced, 1)
	assert.Len(t, bounced[0].Fail, 1, "one in transit fails")
	assert.Empty(t, bounced[0].Settle)
	assert.Empty(t, bounced[0].Orders)

	short := with(debited("a", father)).plan(line(amount-200, father, "退汇"))[0]
	assert.Equal(t, amount-200, short.Orders[0].(ledger.Reverse).Returned)
	require.Len(t, short.Opens, 1)
	assert.Equal(t, discrepancy.ShortReturn, short.Opens[0].Kind)
	assert.Equal(t, money.Amount(-200), short.Opens[0].Amount)
}

func TestDebitThatTakesBackACreditAlwaysWaits(t *testing.T) {
	t.Parallel()
	var w world
	w.Others = lines(inStatus(statement.AsDeposit, line(amount, father, zhang)))
	w.Others[0].ID = 77
	recall := line(-amount, father, "冲正")
	assert.Equal(t, []string{unknown}, w.outcomes(recall))
	assert.Equal(t, "line:77", w.matcher(recall).Suggest()[0][0].Key)

	recall.BookedOn += match.RecallDays + 1
	assert.Empty(t, w.matcher(recall).Suggest()[0])
}

func TestDebitTakesThePlaceOfSyncsOldestFirst(t *testing.T) {
	t.Parallel()
	var w world
	w.Bank.Kind = ledger.Dedicated
	w.Syncs = []ledger.Transaction{{ID: ids("old"), Uncleared: -3000}, {ID: ids("new"), Uncleared: -2000}}
	assert.Equal(t, []string{"clear -30.00", "clear -10.00", "clear -10.00", "bank_debit 15.00 from 1"},
		posts(w.plan(line(-4000, nobody, "取款"), line(-2500, nobody, "取款"))...))
}

func TestWaitingCreditIsAssignedOnceItIsIdentified(t *testing.T) {
	t.Parallel()
	waiting := inStatus(statement.InSuspense, line(amount, father, ""))
	assert.Empty(t, posts(world{}.plan(waiting)...))

	step := world{registered: []match.Payer{{Account: 1, Number: father.Account}}}.plan(waiting)[0]
	assert.Equal(t, []string{"assignment 500.00 from 11 to 1"}, posts(step))
	assert.Equal(t, step.Leaving[0].Credit.ExitID(ids), step.Orders[0].(ledger.Transfer).ID)
	assert.False(t, step.StandsAlone())
}

func TestUndoneOrBrokenLineIsNeverBookedUnaided(t *testing.T) {
	t.Parallel()
	undone, broken := line(amount, father, zhang), line(amount, father, zhang)
	undone.Why, broken.Broken = match.Clues{{Name: match.Undone}}.Why(), true
	assert.Equal(t, []string{"suspense", "broken_seal"}, world{}.outcomes(undone, broken))
}

func TestRefusedStepLeavesItsLineWaiting(t *testing.T) {
	t.Parallel()
	var w world
	w.Bank.Kind = ledger.Dedicated
	m, why := w.matcher(line(amount, father, ""), line(-7, nobody, "取款")), phrase.Literal("refused")
	steps := slices.Collect(m.Plan())

	suspended := m.Refused(steps[0], why)
	assert.Equal(t, []string{"deposit 500.00 to 11"}, posts(suspended...))
	assert.Equal(t, zhangs.ID, suspended[0].Suspended[0].Named)
	assert.Zero(t, suspended[0].Suspended[0].Finding().Unbooked, "money in suspense is booked")

	stuck := m.Refused(suspended[0], why)[0].Held[0]
	assert.Equal(t, discrepancy.BrokenSeal, stuck.Kind)
	assert.Equal(t, -amount, stuck.Unbooked)
	assert.Equal(t, discrepancy.SyncShortfall, m.Refused(steps[1], why)[0].Held[0].Kind)
}

func TestEachFurtherPaymentHasADiscrepancyOfItsOwn(t *testing.T) {
	t.Parallel()
	var all match.Step
	for _, step := range with(debited("a", father)).plan(debit(father), debit(father)) {
		all.Add(step)
	}
	match.Distinct(all.Held)
	require.Len(t, all.Held, 2)
	assert.Equal(t, []string{ids("a").String(), match.Cause(1)}, []string{all.Held[0].Cause, all.Held[1].Cause})
}

func TestRestoredBooksMayHaveForgottenThatAPayoutLeft(t *testing.T) {
	t.Parallel()
	from, to := noon.Add(-time.Hour), noon
	unsent := func(byFile bool, createdAt time.Time) world {
		p := sent("a", father, ledger.BankSubmitted)
		p.Attempts, p.Approved, p.CreatedAt = nil, true, createdAt
		p.MarkForgotten(byFile, from, to)
		return with(p)
	}
	assert.Equal(t, []string{"payout 0"}, unsent(true, from).outcomes(debit(father)), "it may have gone in a file")
	assert.Equal(t, []string{"payout 0"}, unsent(false, to.Add(time.Hour)).outcomes(debit(father)), "it was entered for its debit")
	assert.Equal(t, []string{ask}, unsent(false, from).outcomes(debit(father)), "Farm would have told of it")
	assert.Equal(t, match.LostFile, unsent(true, from).Payouts[0].File)
}

func TestBlankDebitMayHavePaidOnlyWhileTheOldSystemDid(t *testing.T) {
	t.Parallel()
	p := sent("a", father, ledger.Created).Payout
	p.BankAccount = 1
	assert.True(t, match.MayHavePaid(debit(father), p, 0))
	assert.False(t, match.MayHavePaid(line(-amount-1, father, ""), p, 0))
	assert.False(t, match.MayHavePaid(debit(mother), p, day))
	assert.False(t, match.MayHavePaid(debit(nobody), p, 0))
	assert.True(t, match.MayHavePaid(debit(nobody), p, day-3))
	assert.False(t, match.MayHavePaid(debit(nobody), p, day-4))
}
