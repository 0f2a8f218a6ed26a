package sheet

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/richardlehane/mscfb"

	"bursar/domain/fault"
)

// The BIFF8 records that hold cells, or say where they are ([MS-XLS] 2.3).
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000A
	recordDate1904   = 0x0022
	recordFilePass   = 0x002F
	recordContinue   = 0x003C
	recordColInfo    = 0x007D
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00BD
	recordRString    = 0x00D6
	recordXF         = 0x00E0
	recordMergeCells = 0x00E5
	recordSST        = 0x00FC
	recordLabelSST   = 0x00FD
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRow        = 0x0208
	recordRK         = 0x027E
	recordFormat     = 0x041E
	recordBOF        = 0x0809

	biff8 = 0x0600
)

var errOldExcel = fault.Invalid("unknown_format", "This workbook is from Excel 95 or earlier. Save it as .xlsx.")

// maxLegacyCells is a full sheet of 64 columns.
const maxLegacyCells = 64 << 16

// legacyBook reads Excel 97 to 2003. The libraries for it misread amounts.
type legacyBook struct {
	builder
	styles
	hiddenRows map[int]bool // of the current sheet, from 0
	cells      []placedCell // of the current sheet; writers need not order them
}

type placedCell struct {
	row, column int
	Cell
}

func readXLS(data []byte) (*Book, error) {
	stream, err := workbookStream(data)
	if err != nil {
		return nil, err
	}
	type listed struct {
		name   string
		start  int
		hidden bool
	}
	b := legacyBook{builder: builder{fileBytes: len(data)}, hiddenRows: map[int]bool{}}
	var sheets []listed
	in := records{rest: stream}
	if in.next() != recordBOF || in.uint(2) != biff8 {
		return nil, errOldExcel
	}
	for kind := in.next(); kind != recordEOF && !in.damaged; kind = in.next() {
		switch kind {
		case recordFilePass:
			return nil, errEncrypted
		case recordDate1904:
			b.book.From1904 = in.uint(2) == 1
		case recordBoundSheet:
			if start, hidden, macroOrChart := in.uint(4), in.uint(1)&3, in.uint(1); macroOrChart == 0 {
				sheets = append(sheets, listed{in.text(in.uint(1)), start, hidden != 0})
			}
		case recordFormat:
			b.define(in.uint(2), in.text(in.uint(2)))
		case recordXF:
			in.skip(2) // the font
			b.add(in.uint(2))
		case recordSST:
			in.skip(8) // two counts, which some writers get wrong
			for in.more() && !in.damaged && b.err == nil {
				b.share(in.text(in.uint(2)))
			}
		}
	}
	slices.SortStableFunc(sheets, func(a, b listed) int { return cmp.Compare(a.start, b.start) })
	for _, sheet := range sheets {
		// Sheets follow one another, so that no byte is read twice.
		if in.damaged || b.err != nil || sheet.start < len(stream)-len(in.rest) || sheet.start > len(stream) {
			b.fail(errDamaged)
			break
		}
		in.rest = stream[sheet.start:]
		if b.readCells(&in); sheet.hidden {
			b.endHiddenSheet(sheet.name, slices.ContainsFunc(b.cells, func(c placedCell) bool { return c.Text != "" }))
		} else {
			b.pack(sheet.name)
		}
		b.cells = b.cells[:0]
		clear(b.hiddenRows)
	}
	if in.damaged {
		b.fail(errDamaged)
	}
	return b.finish(XLS)
}

func workbookStream(data []byte) ([]byte, error) {
	if !soundCompoundHeader(data) {
		return nil, errDamaged
	}
	compound, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, errDamaged
	}
	refusal := errUnknownFormat
	for _, entry := range compound.File {
		switch entry.Name {
		case "Workbook", "WORKBOOK", "workbook":
			if entry.Size < 0 || entry.Size > int64(len(data)) {
				return nil, errDamaged
			}
			stream := make([]byte, entry.Size)
			if _, err := io.ReadFull(entry, stream); err != nil {
				return nil, errDamaged
			}
			return stream, nil
		case "Book":
			refusal = errOldExcel
		case "EncryptedPackage":
			refusal = errEncrypted
		}
	}
	return nil, refusal
}

// soundCompoundHeader checks the counts of sectors for which mscfb allocates.
func soundCompoundHeader(data []byte) bool {
	const headerBytes = 512
	if len(data) < headerBytes {
		return false
	}
	for _, offset := range []int{40, 44, 64, 72} {
		if in := (records{body: data[offset:]}); in.uint(4) > len(data)/headerBytes {
			return false
		}
	}
	return true
}

func (b *legacyBook) readCells(in *records) {
	for depth := 0; !in.damaged && b.err == nil; {
		if len(b.cells) > maxLegacyCells {
			b.fail(errUnpacksTooLarge)
		}
		switch kind := in.next(); {
		case kind == recordBOF:
			depth++
		case kind == recordEOF && depth <= 1:
			return
		case kind == recordEOF:
			depth--
		case depth == 1: // deeper is a chart's copy of its data
			b.readCell(kind, in)
		}
	}
}

func (b *legacyBook) readCell(kind int, in *records) {
	switch kind {
	case recordString: // the text that the formula before it came to
		if len(b.cells) > 0 {
			b.cells[len(b.cells)-1].Text = in.text(in.uint(2))
		}
		return
	case recordLabelSST, recordLabel, recordRString, recordNumber, recordRK, recordMulRK, recordFormula, recordBoolErr:
	default:
		b.readLayout(kind, in)
		return
	}
	row, column, style := in.uint(2), in.uint(2), in.uint(2)
	add := func(cell Cell) {
		b.cells = append(b.cells, placedCell{row, column, b.format(style).show(cell)})
		column++
	}
	switch kind {
	case recordLabelSST:
		if index := in.uint(4); index < len(b.strings) {
			add(Cell{Text: b.strings[index]})
		} else {
			in.damaged = true
		}
	case recordLabel, recordRString:
		add(Cell{Text: in.text(in.uint(2))})
	case recordNumber:
		add(ieee(in.bits(8)))
	case recordRK, recordMulRK:
		for add(rk(in.bits(4))); len(in.body) > 2+4; add(rk(in.bits(4))) {
			style = in.uint(2)
		}
	case recordFormula:
		add(formulaResult(in.bits(8)))
	case recordBoolErr:
		add(truthOrError(in.uint(1) == 1, in.uint(1) == 1))
	}
}

func (b *legacyBook) readLayout(kind int, in *records) {
	const hiddenRow, hiddenColumn = 0x20, 1
	switch kind {
	case recordRow:
		row := in.uint(2)
		in.skip(10)
		b.hiddenRows[row] = in.uint(1)&hiddenRow != 0
	case recordColInfo:
		first, last, width := in.uint(2), in.uint(2), in.uint(2)
		if in.skip(2); in.uint(1)&hiddenColumn != 0 || width == 0 {
			b.hideColumns(first, last)
		}
	case recordMergeCells:
		for in.skip(2); len(in.body) >= 8; {
			b.merge(area{top: in.uint(2) + 1, bottom: in.uint(2) + 1, left: in.uint(2), right: in.uint(2)})
		}
	}
}

func (b *legacyBook) pack(name string) {
	slices.SortStableFunc(b.cells, func(a, b placedCell) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	for at, cell := range b.cells {
		last := at+1 == len(b.cells) || b.cells[at+1].row != cell.row
		if last || b.cells[at+1].column != cell.column { // a cell written twice has its later value
			b.put(cell.column, cell.Cell)
		}
		if last {
			b.hidden.row = b.hiddenRows[cell.row]
			b.endRow(cell.row+1, 0)
		}
		if b.err != nil {
			break
		}
	}
	b.endSheet(name)
}

// ieee turns the file's binary number into digits. Nothing is computed with it.
func ieee(bits uint64) Cell {
	value := math.Float64frombits(bits)
	if math.Abs(value) < 1<<53 {
		return number(strconv.FormatFloat(value, 'f', -1, 64))
	}
	return number(strconv.FormatFloat(value, 'e', -1, 64))
}

// rk reads Excel's short number: 30 bits of an integer or of a double, which
// may stand for hundredths.
func rk(bits uint64) Cell {
	cell := ieee(bits &^ 3 << 32)
	if bits&2 != 0 {
		cell = number(strconv.Itoa(int(int32(bits) >> 2)))
	}
	if bits&1 != 0 {
		return number(cell.Text + "e-2")
	}
	return cell
}

func formulaResult(bits uint64) Cell {
	if bits>>48 != 0xFFFF {
		return ieee(bits)
	}
	if kind := bits & 0xFF; kind == 1 || kind == 2 {
		return truthOrError(bits>>16&1 == 1, kind == 2)
	}
	return Cell{} // empty, or text in the next record
}

func truthOrError(value, failed bool) Cell {
	if failed {
		return Cell{Text: "#VALUE!"}
	}
	return truth(value)
}
