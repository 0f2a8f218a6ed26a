package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"bursar/domain/fault"
	"bursar/domain/format/xmlscan"
)

// The limits of an archive. Real sheets pack at 10 to 30 to one. archive/zip
// fails a part that is longer than it declares, so the declared sizes hold.
const (
	MaxUnpackedBytes = 1 << 30
	MaxPackingRatio  = 200
	freeOfRatioBytes = 8 << 20
)

// workbook reads the parts of an XLSX file as streams. excelize gives merges
// and cells' types and formats only by loading a whole sheet, at many times the memory.
type workbook struct {
	builder
	styles
	peeking bool // at a hidden sheet, for its first cell
	parts   map[string]*zip.File
	budget  uint64 // bytes that may still be unpacked
}

func readXLSX(data []byte) (*Book, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	w := workbook{parts: map[string]*zip.File{}, budget: min(MaxUnpackedBytes, freeOfRatioBytes+MaxPackingRatio*uint64(len(data)))}
	w.fileBytes = len(data)
	for _, part := range archive.File {
		w.parts[partName(part.Name)] = part
	}
	if w.parts["xl/workbook.xml"] == nil {
		return nil, fault.Invalid("unknown_format", "This is an archive, not an Excel workbook. Unpack it, or save the list as .xlsx or CSV.")
	}
	targets, shared, styles := map[string]string{}, "xl/sharedstrings.xml", "xl/styles.xml"
	w.scan("xl/_rels/workbook.xml.rels", func(_ *xmlscan.Scanner, link xmlscan.Element) {
		target := link.Attr("Target")
		if !strings.HasPrefix(target, "/") {
			target = "xl/" + target
		}
		targets[link.Attr("Id")] = partName(target)
		switch path.Base(link.Attr("Type")) {
		case "sharedStrings":
			shared = partName(target)
		case "styles":
			styles = partName(target)
		}
	})
	if w.parts[shared] != nil {
		w.scan(shared, w.sharedString)
	}
	if w.parts[styles] != nil {
		w.scan(styles, w.styleList)
	}
	w.scan("xl/workbook.xml", func(s *xmlscan.Scanner, element xmlscan.Element) {
		switch element.Name {
		case "workbookPr":
			w.book.From1904 = isTrue(element.Attr("date1904"))
		case "sheets":
			for listed := range s.Children() {
				if state := listed.Attr("state"); state == "" || state == "visible" {
					w.scan(targets[listed.Attr("id")], w.sheetPart)
					w.endSheet(listed.Attr("name"))
				} else {
					w.endHiddenSheet(listed.Attr("name"), w.mayHaveCells(targets[listed.Attr("id")]))
				}
				s.Fail(w.err)
			}
		}
	})
	return w.finish(XLSX)
}

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/"))
}

// scan visits each child of a part's root.
func (w *workbook) scan(name string, visit func(*xmlscan.Scanner, xmlscan.Element)) {
	part := w.parts[name]
	switch {
	case part == nil:
		w.fail(errDamaged)
	case part.UncompressedSize64 > w.budget:
		w.fail(errUnpacksTooLarge)
	}
	if w.err != nil {
		return
	}
	w.budget -= part.UncompressedSize64
	content, err := part.Open()
	if err != nil {
		w.fail(errDamaged)
		return
	}
	defer func() { _ = content.Close() }()
	s := xmlscan.New(content)
	for range s.Children() {
		for element := range s.Children() {
			visit(s, element)
			s.Fail(w.err)
		}
	}
	if fault.Code(s.Err()) == errDamaged.Code {
		w.fail(errDamaged) // the line of a part means nothing to a clerk
	}
	w.fail(s.Err())
}

func (w *workbook) sharedString(s *xmlscan.Scanner, element xmlscan.Element) {
	if element.Name == "si" {
		w.share(richText(s))
	}
}

var escapedRune = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// richText joins the runs of a string, and leaves out its phonetic guides.
func richText(s *xmlscan.Scanner) (text string) {
	for element := range s.Children() {
		switch {
		case len(text) > MaxCellBytes:
		case element.Name == "r":
			text += richText(s)
		case element.Name == "t":
			text += unescape(s.Text())
		}
	}
	return text
}

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedRune.ReplaceAllStringFunc(text, func(escaped string) string {
		code, _ := strconv.ParseUint(escaped[2:6], 16, 16)
		return string(rune(code))
	})
}

func (w *workbook) styleList(s *xmlscan.Scanner, list xmlscan.Element) {
	for element := range s.Children() {
		switch id := indexOr(element.Attr("numFmtId"), 0); list.Name {
		case "numFmts":
			w.define(id, element.Attr("formatCode"))
		case "cellXfs":
			w.add(id)
		}
	}
}

var errHasCells = errors.New("the sheet has cells")

// mayHaveCells reads a hidden sheet up to its first row. What is wrong with it
// does not refuse the file.
func (w *workbook) mayHaveCells(part string) bool {
	peek := workbook{builder: builder{strings: w.strings}, peeking: true, parts: w.parts, budget: w.budget}
	peek.scan(part, peek.sheetPart)
	w.budget = peek.budget
	return peek.err != nil
}

func (w *workbook) sheetPart(s *xmlscan.Scanner, element xmlscan.Element) {
	switch element.Name {
	case "cols":
		for columns := range s.Children() {
			if isTrue(columns.Attr("hidden")) || columns.Attr("width") == "0" {
				w.hideColumns(indexOr(columns.Attr("min"), 1)-1, indexOr(columns.Attr("max"), 0)-1)
			}
		}
	case "sheetData":
		w.sheetData(s)
	case "mergeCells":
		for merged := range s.Children() {
			first, last, _ := strings.Cut(merged.Attr("ref"), ":")
			w.merge(area{top: rowOf(first), bottom: rowOf(last), left: columnOr(first, 0), right: columnOr(last, -1)})
		}
	}
}

func (w *workbook) sheetData(s *xmlscan.Scanner) {
	row := 0
	for element := range s.Children() {
		row = indexOr(element.Attr("r"), row+1)
		w.hidden.row = isTrue(element.Attr("hidden")) || element.Attr("ht") == "0"
		column := -1
		for element := range s.Children() {
			column = columnOr(element.Attr("r"), column+1)
			w.put(column, w.format(indexOr(element.Attr("s"), 0)).show(w.cell(s, element.Attr("t"))))
		}
		if w.endRow(row, 0); w.peeking && len(w.rows) > 0 {
			w.fail(errHasCells)
		}
		s.Fail(w.err)
	}
}

func (w *workbook) cell(s *xmlscan.Scanner, kind string) Cell {
	var value, formula string
	for element := range s.Children() {
		switch element.Name {
		case "v":
			value = s.Text()
		case "is":
			value, kind = richText(s), "inlineStr"
		case "f":
			formula = "=" + s.Text()
		}
	}
	switch kind = cmp.Or(kind, "n"); {
	case value == "" && kind == "n":
		return Cell{Text: formula} // one that was never worked out must not pass for an empty cell
	case kind == "n":
		return number(value)
	case kind == "s" && value != "":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(w.strings) {
			w.fail(errDamaged)
			return Cell{}
		}
		return Cell{Text: w.strings[index]}
	case kind == "b":
		return truth(value == "1")
	}
	return Cell{Text: value}
}

func truth(value bool) Cell { return Cell{Text: strings.ToUpper(strconv.FormatBool(value))} }

// indexOr reads a count or a position from 1, within reason.
func indexOr(text string, fallback int) int {
	if text == "" {
		return fallback
	}
	if index, err := strconv.Atoi(text); err == nil && index > 0 && index < 1<<24 {
		return index
	}
	return fallback
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }

func rowOf(reference string) int {
	return indexOr(strings.TrimLeftFunc(reference, unicode.IsLetter), 0)
}

// columnOr reads the column of a reference such as "AB12".
func columnOr(reference string, fallback int) int {
	column := 0
	for at := 0; at < min(len(reference), 4) && reference[at] >= 'A' && reference[at] <= 'Z'; at++ {
		column = column*26 + int(reference[at]-'A') + 1
	}
	if column == 0 {
		return fallback
	}
	return column - 1
}
