package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ref"
)

func TestARangeIsLockedOnce(t *testing.T) {
	p, err := piece(1, 100).LockRange(ref.ID{1}, ref.ID{9}, units(41, 60))
	require.NoError(t, err)
	assert.Equal(t, []bill.Range{units(1, 40), units(61, 100)}, p.Gaps())
	for _, taken := range []bill.Range{units(60, 70), units(1, 100), units(91, 101)} {
		_, err := p.LockRange(ref.ID{2}, ref.ID{8}, taken)
		assert.Equal(t, "range_taken", fault.Code(err), taken)
	}
	_, err = p.Split(50)
	assert.Equal(t, "range_taken", fault.Code(err), "a cut never goes through a range that was sent")
}

func TestAPieceLeavesStockOnlyUnlocked(t *testing.T) {
	_, err := locked(t, piece(1, 100), 1, 1).Moved(bill.OnPay, today)
	assert.Equal(t, "bill_locked", fault.Code(err))
	paid, err := piece(1, 100).Moved(bill.OnPay, today)
	require.NoError(t, err)
	assert.Zero(t, paid.Available)
	require.NoError(t, paid.Check())
	_, err = paid.Moved(bill.OnPay, today)
	assert.Equal(t, "bill_state", fault.Code(err))
}

func TestRecourseRunsFromTheFirstRefusal(t *testing.T) {
	p := with(piece(1, 100), func(p *bill.Piece) { p.Face.MaturesOn = today })
	for _, day := range []calendar.Day{today + 4, today + 40} {
		var err error
		p, err = p.Moved(bill.OnDishonour, day)
		require.NoError(t, err)
	}
	assert.Equal(t, "2030-09-05", p.RecourseEnds(supplier.Name).String())
	assert.Equal(t, "2032-03-01", p.RecourseEnds(p.Face.Acceptor).String())
}

func TestAPieceThatDoesNotAddUpIsReported(t *testing.T) {
	for want, change := range map[string]func(*bill.Piece){
		"do not make 1.00": func(p *bill.Piece) { p.Available++ },
		"do not make 0.00": func(p *bill.Piece) { p.Stock = bill.Out },
		"overlaps another": func(p *bill.Piece) {
			p.Available, p.Locks = 80, []bill.Lock{{Amount: 10, Range: units(1, 10)}, {Amount: 10, Range: units(10, 19)}}
		},
		"changed outside": func(p *bill.Piece) { p.Broken = true },
	} {
		assert.ErrorContains(t, with(piece(1, 100), change).Check(), want)
	}
}

func TestNoneOfAFlaggedOrPledgedPieceIsUsable(t *testing.T) {
	p := locked(t, piece(1, 100), 1, 30)
	assert.EqualValues(t, 70, p.Usable())
	assert.Zero(t, with(p, func(p *bill.Piece) { p.Circulation = bill.Pledged }).Usable())
	var err error
	p.State, err = p.Flagged(bill.Disputed)
	require.NoError(t, err)
	assert.Zero(t, p.Usable())
	_, err = p.Flagged("RS99")
	assert.Equal(t, "invalid_risk on risk", refusal(err))
}

func TestWhichPiecesMakeUpAPresentedRange(t *testing.T) {
	type pieces = []bill.Piece
	for name, c := range map[string]struct {
		held, owed pieces
		want       bool
	}{
		"held in two":     {pieces{piece(11, 14), piece(15, 20)}, nil, true},
		"held with a gap": {pieces{piece(11, 13), piece(15, 20)}, nil, false},
		"held beyond it":  {pieces{piece(11, 21)}, nil, false},
		"owed beyond it":  {nil, pieces{piece(1, 100)}, true},
		"owed in part":    {pieces{piece(11, 20)}, pieces{piece(1, 19)}, false},
		"nothing of ours": {nil, nil, false},
	} {
		assert.Equal(t, c.want, units(11, 20).MadeUpBy(c.held, c.owed), name)
	}
}

func TestWhatTheExchangesPresentationDoes(t *testing.T) {
	p := piece(1, 100)
	due := p.Face.MaturesOn
	refused, settled := with(p, func(p *bill.Piece) { p.RefusedOn = due }), with(p, func(p *bill.Piece) { p.Status = bill.Settled })
	for i, c := range []struct {
		piece bill.Piece
		paid  bool
		on    calendar.Day
		event bill.Event
		code  string
	}{
		{p, true, due, bill.OnPay, ""},
		{p, false, due, bill.OnDishonour, ""},
		{refused, true, due, bill.OnPay, ""},
		{refused, false, due, "", ""},
		{settled, true, due, "", ""},
		{p, true, due - 1, "", "bill_not_matured"},
		{locked(t, p, 1, 1), true, due, "", "bill_locked"},
	} {
		event, err := c.piece.Presented(c.paid, c.on)
		assert.Equal(t, c.event, event, i)
		assert.Equal(t, c.code, fault.Code(err), i)
	}
}

func TestAHolderIsRemindedOfEachDeadline(t *testing.T) {
	p := piece(1, 100)
	owed, unpaid := with(p, func(p *bill.Piece) { p.Side = bill.Payable }), with(p, func(p *bill.Piece) { p.Circulation = bill.InCollection })
	const matures = 60 // 2030-04-30
	require.True(t, p.Reminder(today+matures-8).IsZero())
	for _, c := range []struct {
		piece bill.Piece
		day   calendar.Day
		says  string
	}{
		{p, -7, "matures in 7 days"}, {p, 0, "Present it by 2030-05-10"}, {p, 10, "Present it by"}, {p, 11, "ended on 2030-05-10"},
		{owed, -1, "must pay it in 1 day"}, {owed, 0, "due from us since 2030-04-30"},
		{unpaid, 1, "2030-10-30 against endorsers, and on 2032-04-30"},
	} {
		assert.Contains(t, c.piece.Reminder(today+matures+c.day).String(), c.says)
	}
}

func TestEveryMaturityIsOnOneRungWhoseListHasIt(t *testing.T) {
	for matures := today - 400; matures < today+400; matures++ {
		rungs := 0
		for _, rung := range bill.Ladder {
			first, last := rung.Days(today)
			require.Equal(t, first <= matures && (last == 0 || matures <= last), rung.Holds(matures, today))
			if rung.Holds(matures, today) {
				rungs++
			}
		}
		require.Equal(t, 1, rungs, matures)
	}
}

func TestAFamilysRangeIsDividedByUse(t *testing.T) {
	split, err := piece(1, 100).Split(21)
	require.NoError(t, err)
	split.Low.ID, split.Low.Stock, split.High.ID = 2, bill.Out, 3
	high, err := split.High.LockRange(ref.ID{1}, ref.ID{9}, units(31, 40))
	require.NoError(t, err)

	tree := bill.Tree([]bill.Piece{split.Parent, split.Low, locked(t, high, 2, 15)})
	assert.Equal(t, []bill.Stretch{
		{Range: units(1, 20), Use: bill.Gone}, {Range: units(21, 30), Use: bill.Claimed}, {Range: units(31, 40), Use: bill.Away},
		{Range: units(41, 45), Use: bill.Claimed}, {Range: units(46, 100), Use: bill.Free},
	}, tree.Stretches())
	assert.Equal(t, units(21, 100), tree.Find(3).Range)
	assert.Zero(t, tree.Find(4))
}

func TestNothingHappensToAPieceOutOfStock(t *testing.T) {
	paid, err := bill.Fresh(bill.Matured, bill.Negotiable).After(bill.OnPay)
	require.NoError(t, err)
	assert.Equal(t, bill.State{Status: bill.Settled, Circulation: bill.Ended, Risk: bill.NoRisk, Stock: bill.Out}, paid)
	for _, event := range []bill.Event{bill.OnPay, bill.OnSend, bill.OnSplit, bill.OnFlag, bill.OnImport} {
		_, err := paid.After(event)
		assert.Equal(t, "bill_state", fault.Code(err), event)
	}
}
