package sheettest

import (
	"encoding/binary"
	"slices"
	"strconv"
	"unicode/utf16"
)

//nolint:forbidigo // a workbook stores its numbers so
func double(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	must(err)
	return value
}

// Record writes a BIFF record from fixed-size values, in little-endian order.
func Record(kind uint16, fields ...any) []byte {
	body := pack(fields...)
	return append(pack(kind, uint16(len(body))), body...)
}

func pack(fields ...any) (packed []byte) {
	for _, field := range fields {
		var err error
		packed, err = binary.Append(packed, binary.LittleEndian, field)
		must(err)
	}
	return packed
}

// XLS writes an Excel 97 workbook of one sheet, so of at most 65,536 rows.
func XLS(rows [][]string) []byte { return RawXLS(nil, XLSCells(rows)) }

// XLSCells writes the records of a sheet's cells.
func XLSCells(rows [][]string) (cells []byte) {
	for at, row := range rows {
		for column, text := range row {
			place := [3]uint16{uint16(at), uint16(column)}
			if quantity.MatchString(text) {
				cells = append(cells, Record(0x0203, place, double(text))...)
			} else if units := utf16.Encode([]rune(text)); text != "" {
				cells = append(cells, Record(0x0204, place, uint16(len(units)), uint8(1), units)...)
			}
		}
	}
	return cells
}

// RawXLS writes a workbook around global records and those of each sheet.
func RawXLS(globals []byte, sheets ...[]byte) []byte {
	begin, end := Record(0x0809, [8]uint16{0x0600}), Record(0x000A)
	listing := func(at, start int) []byte { return Record(0x0085, uint32(start), []byte{0, 0, 1, 0, 'a' + byte(at)}) }
	head := slices.Concat(begin, globals)
	start := len(head) + len(sheets)*len(listing(0, 0)) + len(end)
	var body []byte
	for at, cells := range sheets {
		head = append(head, listing(at, start+len(body))...)
		body = slices.Concat(body, begin, cells, end)
	}
	return compound(slices.Concat(head, end, body))
}

// compound wraps a stream named Workbook in a compound file: the header, the
// allocation table, one sector of directory, then the stream.
func compound(stream []byte) []byte {
	const sector, perSector, free, endOfChain, ofTable = 4096, 1024, 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
	stream = append(stream, make([]byte, sector-len(stream)%sector)...)
	sectors := len(stream) / sector
	tables := (sectors+1)/(perSector-1) + 1

	index, table := slices.Repeat([]uint32{free}, 109), slices.Repeat([]uint32{free}, tables*perSector)
	for at := range tables {
		index[at], table[at] = uint32(at), ofTable
	}
	for at := tables + 1; at < tables+sectors; at++ {
		table[at] = uint32(at + 1)
	}
	table[tables], table[tables+sectors] = endOfChain, endOfChain

	entry := func(name string, kind uint8, child, start uint32, size int) []byte {
		var units [32]uint16
		copy(units[:], utf16.Encode([]rune(name)))
		return pack(units, uint16(2*len(name)+2), kind, uint8(1), [3]uint32{free, free, child}, [36]byte{}, start, uint64(size))
	}
	header := pack([]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), [16]byte{}, [5]uint16{0x3E, 4, 0xFFFE, 12, 6}, [6]byte{},
		[9]uint32{1, uint32(tables), uint32(tables), 0, sector, endOfChain, 0, endOfChain, 0}, index)
	directory := slices.Concat(entry("Root Entry", 5, 1, endOfChain, 0), entry("Workbook", 2, free, uint32(tables+1), len(stream)))
	return slices.Concat(header, make([]byte, sector-len(header)), pack(table), directory, make([]byte, sector-len(directory)), stream)
}
