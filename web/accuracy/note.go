package accuracy

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Note is what a payer typed for a prisoner.
type Note struct {
	Text string
	// Number and Name are as they were typed, less what groups the digits. Either may be missing.
	Number, Name string
	// Kind says how careless the payer was.
	Kind string
}

// Careless returns what someone types who pays in for a prisoner.
func Careless(random *rand.Rand, number, name, payer string) Note {
	d := dice{random}
	note, written := Note{Number: number, Name: name}, number
	switch roll := d.IntN(100); {
	case roll < 38:
		note.Kind = "number and name"
	case roll < 62:
		note.Kind, note.Name = "number alone", ""
	case roll < 70:
		note.Kind, note.Name, written = "number grouped or full-width", orNothing(d.chance(60), name), d.regroup(number)
	case roll < 75:
		note.Kind, note.Name = "number, phone or date", orNothing(d.chance(50), name)
		written = pick(d, number+" "+d.otherDigits(), d.otherDigits()+"，"+number)
	case roll < 78:
		note.Kind, note.Name, written = "number, signed by the payer", "", number+" "+pick(d, "", "汇款人", "家属")+payer
	case roll < 80:
		letters := []rune(name)
		letters[len(letters)-1] = pick(d, menNames...)
		note.Kind, note.Name = "number, name misspelt", string(letters)
	case roll < 84:
		note.Kind, note.Number = "slip, with the name", d.slip(number)
		written = note.Number
	case roll < 86:
		note.Kind, note.Number, note.Name = "slip, no name", d.slip(number), ""
		written = note.Number
	case roll < 93:
		note.Kind, note.Number, written = "name only", "", orNothing(d.chance(15), d.otherDigits())
	default:
		return Note{Kind: "nothing", Text: pick(d, "", "", "生活费", "手机转账", "给儿子", "转账", d.otherDigits())}
	}
	purpose := pick(d, "", "", "", "", "生活费", "生活费", "零花钱", "买书", "过年好", "三监区")
	if d.chance(1) { // words that a bank uses too
		purpose = pick(d, "含手续费", "还你的利息", "现金", "退回的押金")
	}
	if note.Number == "" {
		note.Text = strings.TrimSpace(pick(d, "", "给") + note.Name + purpose + " " + written)
		return note
	}
	note.Text = strings.TrimSpace(fmt.Sprintf(pick(d, "%s %s %s", "%s%s%s", "%[2]s%[1]s%[3]s", "%[2]s %[1]s %[3]s", "编号%s %s%s", "给%[2]s（%[1]s）%[3]s"),
		written, note.Name, purpose))
	return note
}

// slip returns a number with one digit wrong, missing or extra, or two swapped.
func (d dice) slip(number string) string {
	i := d.IntN(len(number) - 1)
	slipped := pick(d,
		number[:i+1]+d.digits(1)+number[i+2:],
		number[:i+1]+d.digits(1)+number[i+2:],
		number[:i+1]+number[i+2:],
		number[:i+1]+pick(d, number[i:i+1], d.digits(1))+number[i+1:],
		number+d.digits(1),
		number[:i]+number[i+1:i+2]+number[i:i+1]+number[i+2:],
	)
	if slipped == number {
		return d.slip(number)
	}
	return slipped
}

func (d dice) regroup(number string) string {
	wide := strings.Map(func(digit rune) rune { return digit - '0' + '０' }, number)
	gap := pick(d, " ", "-")
	return pick(d, wide, number[:4]+gap+number[4:], number[:4]+gap+number[4:7]+gap+number[7:])
}

// otherDigits returns a date or a phone number. A few of those have a prisoner's number inside.
func (d dice) otherDigits() string {
	day := 1 + d.IntN(28)
	return pick(d, "电话13"+d.digits(9), "18"+d.digits(9), "139-"+d.digits(4)+"-"+d.digits(4), "电话14401001"+d.digits(3),
		fmt.Sprintf("202512%02d", day), fmt.Sprintf("2025-12-%02d", day), fmt.Sprintf("12月%d日", day))
}
