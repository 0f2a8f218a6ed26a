package bill_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/money"
)

func TestPlanSkipsWhatIsKnownAndRefusesWhatClashes(t *testing.T) {
	const holder, other bill.HolderID = 1, 2
	rows, err := read(header + first + second + second)
	require.NoError(t, err)
	flagged := bill.Registered{ID: 7, Risk: bill.CourtFreeze, Face: rows[0].Face}
	plan := func(registered bill.Registered, stored ...bill.Piece) (bill.ImportPreview, error) {
		return bill.PlanImport(rows, holder, bill.Receivable, map[bill.Number]bill.Registered{registered.Number: registered}, stored)
	}

	all, err := plan(flagged)
	require.NoError(t, err)
	assert.Equal(t, 1, all.Known, "a repeated row counts once")
	assert.Equal(t, 570*money.Yuan, all.Amount)
	fresh := all.Fresh()
	require.Len(t, fresh, 2)
	assert.Equal(t, bill.CourtFreeze, fresh[0].Risk, "a new piece takes its bill's flag")

	gone := fresh[0]
	gone.Stock = bill.Out
	again, err := plan(flagged, gone)
	require.NoError(t, err)
	assert.Equal(t, fresh[1:], again.Fresh(), "a piece that has left stock does not come back")

	_, err = plan(flagged, flagged.Piece(other, bill.Receivable, bill.Range{Start: 1, End: 201}, rows[0].State))
	assert.Equal(t, "range_overlaps", fault.Code(err))

	flagged.MaturesOn--
	_, err = plan(flagged)
	assert.Equal(t, "face_differs", fault.Code(err))
}

func TestANewPieceMustBeAtRest(t *testing.T) {
	for says, row := range map[string]string{
		"middle of a trade":  strings.Replace(first, "可流通", "已锁定", 1),
		"cannot be in stock": strings.Replace(first, "已收票", "已结清", 1),
	} {
		rows, err := read(header + row)
		require.NoError(t, err)
		_, err = bill.PlanImport(rows, 1, bill.Receivable, nil, nil)
		assert.ErrorContains(t, err, "Row 2")
		assert.ErrorContains(t, err, says)
	}
}
