package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"bursar/domain/format/sheet"
)

var totalWords = []string{"合计", "总计", "小计", "共计", "合計", "總計", "total", "totals", "subtotal", "grandtotal", "sum", "รวม", "ยอดรวม", "รวมทั้งสิ้น", "รวมทั้งหมด"}

// IsTotal reports whether text is the label of a row of totals.
func IsTotal(text string) bool {
	return len(text) < longestNameBytes/4 && !hasDigit(text) && slices.Contains(totalWords, Fold(text))
}

const totalPattern = `[合总總小共累]\s*[计計]|汇\s*总|总\s*金?\s*额|总\s*[和数]|大\s*写|^\PL*其中|承前页|过次页|\b(sub-?|grand )?totals?\b|^sum$|^รวม|ยอดรวม`

var (
	totalWord = regexp.MustCompile(`(?i)` + totalPattern)
	totalEnd  = regexp.MustCompile(`(?i)(` + totalPattern + `)[:：]?$`)
	// besideTotal is what a label may have without being about only some of the rows.
	besideTotal = regexp.MustCompile(`金额|人民币|小写|实发|应发|本[月期表]|以上|全[监狱部]|amount|\d.*|[零壹贰叁肆伍陆柒捌玖拾].*|[共元]`)
	grandWord   = regexp.MustCompile(`(?i)[总總]\s*[计計]|总合计|grand|รวมทั้ง`)
)

// level is how much of a list a total claims.
type level int

const (
	partial level = iota // a wing, a page, a category
	whole                // 合计: a list, of which a sheet may have several
	grand                // 总计
)

// total is a row that states a sum.
type total struct {
	row   Row
	level level
	of    string // what its label says besides, such as a wing
	at    int    // how many entries stand before it
	// The entries of its list, of all the lists beside that, and of its sheet.
	block, section, page span
	keys                 []Key        // the columns in which it has a figure
	loose                []sheet.Cell // figures that stand under no column of amounts
}

// totalLabel returns the words that make the row a total, or "". A row with a
// number is an entry whatever its memo says, unless it sums up the person before.
func (r Row) totalLabel(before Row) string {
	texts, t := distinct(r.own()), r.table
	at := slices.IndexFunc(texts, totalWord.MatchString)
	if at < 0 {
		// One label may serve the lists beside it.
		if beside := distinct(r.Texts()); r.part.from > 0 && !r.isNumbered() && r.hasMoney() && totalWord.MatchString(beside[0]) {
			return beside[0]
		}
		return ""
	}
	label := strings.Join(slices.DeleteFunc(slices.Clone(texts[:at+1]), IsAmount), "")
	switch {
	case remark.MatchString(texts[0]) && !r.hasMoney():
		return ""
	case at == 0 && IsTotal(texts[0]) && Fold(texts[0]) != "sum":
		return label
	case !t.identified:
		if at > 0 || !slices.ContainsFunc(t.schema, func(c Column) bool { return c.Required && (r.Blank(c.Key) || r.Text(c.Key) == texts[0]) }) {
			return ""
		}
	case r.isNumbered():
		if before.Row == nil || before.identity() != r.identity() || !totalEnd.MatchString(texts[at]) || slices.Contains(before.own(), texts[at]) {
			return ""
		}
	}
	return label
}

func (l *listReader) newTotal(row Row, label string) total {
	found := total{row: row, at: len(l.Rows), of: Fold(totalWord.ReplaceAllString(label, ""))}
	switch {
	case label == "", besideTotal.ReplaceAllString(found.of, "") != "", found.of != "" && hasDigit(found.of[:1]), strings.ContainsAny(label, "小累页") && !strings.Contains(label, "小写"),
		strings.Contains(Fold(label), "sub"), row.isNumbered():
		found.level = partial
	case grandWord.MatchString(label):
		found.level = grand
	default:
		found.level = whole
	}
	texts := row.Texts()
	for _, key := range l.sums {
		position := row.part.position(key)
		switch cell := row.Cell(position); {
		case !IsAmount(cell.Text) && !strings.HasPrefix(cell.Text, "#"):
			continue
		case cell.Merged || row.Cell(position+1).Merged && row.Cell(position+1).Text == cell.Text:
			found.loose = append(found.loose, cell)
		default:
			found.keys = append(found.keys, key)
		}
		texts[position] = ""
	}
	// A figure under a column that is not read, such as the days worked, sums up that column.
	for position, text := range texts {
		identifies := slices.ContainsFunc(l.identifiers, func(key Key) bool { return row.part.position(key) == position })
		headed := position < len(row.part.Cells) && row.part.Cells[position] != ""
		switch {
		case position < row.part.from || position >= row.part.to:
			texts[position] = ""
		case IsAmount(text):
			if len(found.keys) == 0 && (identifies || !headed) && !row.isNumbered() {
				found.loose = append(found.loose, row.Cell(position))
			}
			texts[position] = ""
		}
	}
	found.loose = append(found.loose, figuresIn(texts)...)
	return found
}

var (
	statedSum = regexp.MustCompile(`(?i)(?:[合总共]\s*计|总金?额|小写|\btotal)(?:金额|人民币|实发|应发|小写|amount|rmb|cny|[\s:()（）：¥￥元为])*(-?\d[\d,]*(?:\.\d+)?)\s*([人名笔条项个张页年月天万千/-]?)`)
	capitals  = regexp.MustCompile(`[壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]*[元圆角分][零壹贰叁肆伍陆柒捌玖角分]*`)
)

// figuresIn returns the sums that are stated in words, such as 合计：200元 or 贰佰元整.
func figuresIn(texts []string) (figures []sheet.Cell) {
	line := strings.Join(distinct(texts), " ")
	if remark.MatchString(line) {
		return nil
	}
	for _, found := range statedSum.FindAllStringSubmatch(line, maxFigures) {
		if found[2] == "" && IsAmount(found[1]) {
			figures = append(figures, sheet.Cell{Text: found[1]})
		}
	}
	for _, found := range capitals.FindAllString(line, maxFigures) {
		figures = append(figures, sheet.Cell{Text: fromCapitals(found).String() + "元", Numeric: true})
	}
	return figures
}

const maxFigures = 4

func fromCapitals(text string) decimal.Decimal {
	var yuan, group, digit, fen int64
	for _, r := range text {
		switch r {
		case '拾':
			group, digit = group+10*max(digit, 1), 0
		case '佰':
			group, digit = group+100*digit, 0
		case '仟':
			group, digit = group+1000*digit, 0
		case '万':
			yuan, group, digit = yuan+(group+digit)*1e4, 0, 0
		case '亿':
			yuan, group, digit = (yuan+group+digit)*1e8, 0, 0
		case '元', '圆':
			yuan, group, digit = yuan+group+digit, 0, 0
		case '角':
			fen, digit = fen+10*digit, 0
		case '分':
			fen, digit = fen+digit, 0
		default:
			digit = int64(slices.Index([]rune("零壹贰叁肆伍陆柒捌玖"), r))
		}
	}
	return decimal.New(100*yuan+fen, -2)
}
