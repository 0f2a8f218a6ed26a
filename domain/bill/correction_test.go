package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
)

func TestOnlyAnUnusedPieceIsCorrected(t *testing.T) {
	p, history := piece(1, 100), []bill.Change{{Event: bill.OnImport}, {Event: bill.OnSend}, {Event: bill.OnRestore}}
	require.NoError(t, p.CheckUnused(history), "its trade came to nothing")
	assert.Equal(t, "bill_locked", refusal(locked(t, p, 1, 1).CheckUnused(history)))
	for _, event := range []bill.Event{bill.OnBirth, bill.OnPledge, bill.OnDishonour} {
		assert.Equal(t, "bill_used", refusal(p.CheckUnused([]bill.Change{{Event: event}})), event)
	}
}

func TestACorrectionKeepsTheRangeAndTheFlag(t *testing.T) {
	wrong := with(piece(1, 100), func(p *bill.Piece) { p.Status, p.Risk = bill.Matured, bill.Disputed })
	same := bill.Correction{Holder: wrong.Holder, Side: wrong.Side, Face: wrong.Face}
	right, err := with(same, func(c *bill.Correction) { c.Face.MaturesOn++ }).Replacement(wrong)
	require.NoError(t, err)
	assert.Equal(t, wrong.Range, right.Range)
	assert.Equal(t, bill.Disputed, right.Risk)
	assert.Equal(t, bill.Received, right.Status, "it matures again")
	changes := bill.Holders{holder}.Changes(wrong, right)
	require.Len(t, changes, 1)
	assert.Equal(t, "Matures on changes from 2030-04-30 to 2030-05-01.", changes[0].String())

	for want, change := range map[string]func(*bill.Correction){
		"nothing_changed":               func(c *bill.Correction) { c.Face.Splittable = false },
		"invalid_bill_number on number": func(c *bill.Correction) { c.Face.Number = "5" },
		"invalid_choice on side":        func(c *bill.Correction) { c.Side = bill.Security },
		"required on drawer":            func(c *bill.Correction) { c.Face.Drawer = "" },
	} {
		_, err := with(same, change).Replacement(wrong)
		assert.Equal(t, want, refusal(err))
	}
}

func TestAFaceThatSuggestsOtherBooksIsAMisfit(t *testing.T) {
	holders := bill.Holders{{ID: 1, Party: bill.Party{Name: "示例一厂"}}, {ID: 2, Party: bill.Party{Name: "示例二厂"}}}
	misfit := func(side bill.Side, face bill.Face) string {
		return holders.Misfit(bill.Piece{Holder: 1, Side: side, Face: face}).String()
	}
	assert.Contains(t, misfit(bill.Receivable, bill.Face{Drawer: "示例一厂"}), "probably payable")
	assert.Contains(t, misfit(bill.Receivable, bill.Face{Payee: "示例二厂"}), "made out to 示例二厂")
	assert.Contains(t, misfit(bill.Payable, bill.Face{Drawer: "示例二厂"}), "does not owe")
	assert.Empty(t, misfit(bill.Payable, bill.Face{Drawer: "示例一厂"}))
	assert.Empty(t, misfit(bill.Receivable, bill.Face{Payee: "示例一厂"}))
}
