package export

import (
	"cmp"
	"slices"

	"bursar/domain/bill"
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
	Doubtful []bill.Number
	// Flags are the file's risk flags that are graver than those in the books. A file has
	// no date, so it never clears or lightens one.
	Flags map[bill.Number]bill.Risk
	// Reflagged warns of each of those bills whose flag had been cleared.
	Reflagged []phrase.Message
}

// Preview is what an import would do, with each row in the file's order.
type Preview struct {
	Imported
	Pieces []Planned
	// Misfits warn of new pieces that seem to be another holder's, or of the other side of the books.
	Misfits []phrase.Message
}

// Planned is a row as an import takes it.
type Planned struct {
	No int // from 1, in the file's order
	bill.Piece
	// Known means that the holder has or once had it, so it is skipped.
	Known bool
}

// Plan says what importing the rows into one side of a holder's books does, or why it is
// refused. bills are the registered ones with the rows' numbers, and stored are all their
// pieces on that side, whoever holds them.
func Plan(rows []Row, holder bill.HolderID, side bill.Side, bills map[bill.Number]bill.Registered, stored []bill.Piece) (Preview, error) {
	ofBill := map[bill.ID][]bill.Piece{}
	for _, piece := range stored {
		if piece.Stock != bill.Removed {
			ofBill[piece.Bill] = append(ofBill[piece.Bill], piece)
		}
	}

	type place struct {
		bill.Number
		bill.Range
	}
	result, listed := Preview{Imported: Imported{Rows: len(rows), Flags: map[bill.Number]bill.Risk{}}}, map[place]bool{}
	unregistered := map[bill.Number]bill.Registered{}
	for i, row := range rows {
		number := row.Face.Number
		known := cmp.Or(bills[number], unregistered[number], bill.Registered{Risk: bill.NoRisk, Face: row.Face})
		if known.ID == 0 {
			unregistered[number] = known
		}
		if err := known.Agrees(row.Face); err != nil {
			return Preview{}, fault.At(row.Place, err)
		}
		piece, others := known.Piece(holder, side, row.Range, row.State), ofBill[known.ID]
		result.flag(known, row.State.Risk)
		repeats := listed[place{number, row.Range}] || slices.ContainsFunc(others, piece.Repeats)
		result.Pieces = append(result.Pieces, Planned{No: i + 1, Piece: piece, Known: repeats})
		if repeats {
			result.Known++
			continue
		}
		if err := row.State.CheckImport(side); err != nil {
			return Preview{}, fault.At(row.Place, err)
		}
		if at := slices.IndexFunc(others, piece.Clashes); at >= 0 {
			return Preview{}, fault.Invalid("range_overlaps", "The range {0} overlaps {1}, which is in stock.", row.Range, others[at].Range).At(row.Place)
		}
		if at := slices.IndexFunc(others, piece.Revives); at >= 0 {
			return Preview{}, fault.Invalid("range_gone", "The range {0} overlaps {1}, which has left stock. If it has come back, sign for it under Requests to sign.",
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

func (i *Imported) flag(known bill.Registered, risk bill.Risk) {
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
func (p Preview) Fresh() (fresh []bill.Piece) {
	for _, planned := range p.Pieces {
		if !planned.Known {
			fresh = append(fresh, planned.Piece)
		}
	}
	return fresh
}
