package accuracy

import (
	"slices"
	"strings"
)

// Rule is a reviewed rule for a fee or for interest.
type Rule struct {
	event
	Words    string
	Interest bool
	UpTo     Fen
	// late rules are approved only halfway through the story.
	late bool
}

var rules = []Rule{
	{Words: "账户管理费", UpTo: 200 * yuan},
	{Words: "手续费", UpTo: 200 * yuan},
	{Words: "短信服务费", UpTo: 100 * yuan, late: true},
	{Words: "利息", Interest: true, UpTo: 5000 * yuan},
	{Words: "结息", Interest: true, UpTo: 5000 * yuan, late: true},
}

var (
	feeWords = []string{
		"账户管理费", "对公账户管理费", "手续费", "跨行汇款手续费", "代发手续费", "短信服务费",
		"网银年费", "工本费", "电子回单箱服务费", "账户维护费", "邮电费", "收费", "SERVICE CHARGE",
	}
	interestWords = []string{"结息", "批量结息", "利息", "活期存款利息", "入息", "INTEREST"}
)

func (g *generator) addRules(days int) {
	for _, rule := range rules {
		if rule.late {
			g.tell(at(days/2, 8), rule)
		} else {
			g.tell(FirstDay, rule)
		}
	}
}

// charge adds the lines that the bank makes by itself.
func (g *generator) charge(day, count int) {
	for range max(count, 2) {
		line := &Line{At: g.between(day, 0, 24)}
		switch roll := g.IntN(10); {
		case roll < 7:
			line.Amount, line.Summary = -yuan*pick[Fen](g.dice, 2, 5, 10, 15, 50, 50, 100, 200), pick(g.dice, feeWords...)
			g.addCharge(line, "fee")
		case roll < 9:
			line.Amount, line.Summary = pick(g.dice, 200*yuan, 1+Fen(g.IntN(int(4000*yuan)))), pick(g.dice, interestWords...)
			g.addCharge(line, "interest")
		default:
			line.Kind, line.Amount, line.Summary = "a debit that is not ours", -g.amount(), pick(g.dice, "司法扣划", "转账支出")
			line.Name, line.Account = g.name(menNames), "6228"+g.digits(15)
			g.Lines = append(g.Lines, line)
		}
	}
}

func (g *generator) addCharge(line *Line, kind string) {
	ruled := slices.ContainsFunc(rules, func(rule Rule) bool {
		return rule.Interest == (line.Amount > 0) && max(line.Amount, -line.Amount) <= rule.UpTo && strings.Contains(line.Summary, rule.Words)
	})
	line.Kind, line.Charge = kind+": no rule", true
	if ruled {
		line.Kind = kind + ": a rule"
	}
	line.Evidence = Evidence{Identified: ruled, Bookable: ruled, Clued: true}
	g.Lines = append(g.Lines, line)
}
