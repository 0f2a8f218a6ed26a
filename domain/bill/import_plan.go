package bill

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Imported is what an import did.
type Imported struct {
	Rows   int
	New    int
	Known  int
	Amount money.Amount // of the new pieces
	// Doubtful lists the new numbers whose check digit does not fit.
	Doubtful []Number
	// Flags are the file's risk flags that are graver than those in the books. A file has
	// no date, so it never clears or lightens one.
	Flags map[Number]Risk
	// Reflagged warns of each of those bills whose flag had been cleared.
	Reflagged []phrase.Message
}

// ImportPreview is what an import would do, with each row in the file's order.
type ImportPreview struct {
	Imported
	Pieces []PlannedRow
	// Misfits warn of new pieces that seem to be another holder's, or of the other side of the books.
	Misfits []phrase.Message
}

// PlannedRow is a row as an import takes it.
type PlannedRow struct {
	No int // from 1, in the file's order
	Piece
	// Known means that the holder has or once had it, so it is skipped.
	Known bool
}

// PlanImport says what importing the rows into one side of a holder's books does, or why it is
// refused. bills are the registered ones with the rows' numbers, and stored are all their
// pieces on that side, whoever holds them.
func PlanImport(rows []ImportRow, holder HolderID, side Side, bills map[Number]Registered, stored []Piece) (ImportPreview, error) {
	ofBill := map[ID][]Piece{}
	for _, piece := range stored {
		if piece.Stock != Removed {
			ofBill[piece.Bill] = append(ofBill[piece.Bill], piece)
		}
	}

	type place struct {
		Number
		Range
	}
	result, listed := ImportPreview{Imported: Imported{Rows: len(rows), Flags: map[Number]Risk{}}}, map[place]bool{}
	unregistered := map[Number]Registered{}
	for i, row := range rows {
		number := row.Face.Number
		known := cmp.Or(bills[number], unregistered[number], Registered{Risk: NoRisk, Face: row.Face})
		if known.ID == 0 {
			unregistered[number] = known
		}
		if err := known.Agrees(row.Face); err != nil {
			return ImportPreview{}, fault.At(row.Place, err)
		}
		piece, others := known.Piece(holder, side, row.Range, row.State), ofBill[known.ID]
		result.flag(known, row.State.Risk)
		repeats := listed[place{number, row.Range}] || slices.ContainsFunc(others, piece.Repeats)
		result.Pieces = append(result.Pieces, PlannedRow{No: i + 1, Piece: piece, Known: repeats})
		if repeats {
			result.Known++
			continue
		}
		if err := row.State.CheckImport(side); err != nil {
			return ImportPreview{}, fault.At(row.Place, err)
		}
		if at := slices.IndexFunc(others, piece.Clashes); at >= 0 {
			return ImportPreview{}, fault.Invalid("range_overlaps", "The range {0} overlaps {1}, which is in stock.", row.Range, others[at].Range).At(row.Place)
		}
		if at := slices.IndexFunc(others, piece.Revives); at >= 0 {
			return ImportPreview{}, fault.Invalid("range_gone", "The range {0} overlaps {1}, which has left stock. If it has come back, sign for it under Requests to sign.",
				row.Range, others[at].Range).At(row.Place)
		}
		listed[place{number, row.Range}] = true
		result.New++
		result.Amount += piece.Amount()
		if !number.CheckDigitFits() {
			result.Doubtful = append(result.Doubtful, number)
		}
	}
	return result, nil
}

func (i *Imported) flag(known Registered, risk Risk) {
	planned, seen := i.Flags[known.Number]
	if !risk.Outweighs(cmp.Or(planned, known.Risk)) {
		return
	}
	i.Flags[known.Number] = risk
	if known.Cleared && !seen {
		i.Reflagged = append(i.Reflagged, phrase.Say("The flag of bill {0} was cleared earlier. Check that the file is newer than that.", known.Number))
	}
}

// Fresh returns the pieces that enter stock.
func (p ImportPreview) Fresh() (fresh []Piece) {
	for _, planned := range p.Pieces {
		if !planned.Known {
			fresh = append(fresh, planned.Piece)
		}
	}
	return fresh
}
