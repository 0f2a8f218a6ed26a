package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
)

// powers are the powers of ten that make yuan of each unit.
var powers = map[string]int32{
	"元": 0, "角": -1, "分": -2, "百元": 2, "千元": 3, "千": 3, "万元": 4, "万": 4, "萬元": 4, "十万元": 5, "百万元": 6, "百万": 6, "千万元": 7, "亿元": 8, "亿": 8,
	"yuan": 0, "fen": -2, "cents": -2, "satang": -2, "สตางค์": -2, "thousand": 3, "thousands": 3, "000": 3, "000s": 3, "million": 6, "millions": 6,
}

var (
	aroundUnit = regexp.MustCompile(`^(金额|货币)?单位|^in|人民币|rmb|cny`)
	// 单位 also heads the name of an office, so only a word for money is taken.
	unitInTitle = regexp.MustCompile(`(?i)(?:单\s*位|\bunits?)\s*[:为]?\s*((?:人民币|rmb|cny)?\s*\(?(?:[十百千万萬亿]+[美港欧日]?元?|[元角分]|thousands?|millions?|fen|cents))(?:人民币)?(?:$|[\s),;。、/])` +
		`|\(((?:人民币)?[十百千万萬亿]+元)\)`)
	unitInHeading = regexp.MustCompile(`[(\[【/]([^()\[\]【】/]*)[)\]】]?$`)
)

func powerOf(unit string) (power int32, known bool) {
	power, known = powers[aroundUnit.ReplaceAllString(Fold(unit), "")]
	return power, known
}

// statedUnit returns the last unit that rows of words state, or "".
func statedUnit(rows []sheet.Row) (unit string) {
	for _, row := range rows {
		texts := row.Texts()
		line := strings.Join(texts, " ")
		if !strings.ContainsAny(line, "单Uu(（") || slices.ContainsFunc(texts, IsAmount) {
			continue
		}
		if found := unitInTitle.FindStringSubmatch(norm.NFKC.String(line)); found != nil {
			unit = cmp.Or(found[1], found[2])
		}
	}
	return unit
}

// scales returns the power of ten of each column of amounts. A column's own unit
// comes before the sheet's.
func (l *listReader) scales(p *part, stated string) (map[Key]int32, error) {
	scales := map[Key]int32{}
	for _, column := range l.schema {
		key := column.Key
		position := p.position(key)
		if position < 0 || !column.Sum && !column.Price {
			continue
		}
		unit, heading := stated, norm.NFKC.String(p.title(key))
		if under := padded(p.units, position+1)[position]; isUnit(under) || scaled.MatchString(norm.NFKC.String(under)) {
			unit = under
		}
		if found := unitInHeading.FindStringSubmatch(heading); found != nil && isUnit(found[1]) {
			unit = found[1]
		} else if odd := scaled.FindString(heading); odd != "" {
			unit = odd
		}
		power, known := powerOf(unit)
		switch {
		case unit != "" && !known:
			return nil, fault.Invalid("unknown_unit", "The column “{0}” is in “{1}”. Give the amounts in yuan.", p.title(key), unit)
		case power != 0:
			l.note("The column “{0}” is in {1}, and is converted to yuan.", p.title(key), strings.Trim(unit, "()（）"))
			scales[key] = power
		}
	}
	return scales, nil
}

func isUnit(text string) bool {
	_, known := powerOf(text)
	return known
}
