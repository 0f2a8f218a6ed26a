package accuracy

import (
	"fmt"
	"time"
)

// Payout is money that a prisoner sends to a relative.
type Payout struct {
	ID     ID
	From   *Prisoner
	Payee  *Relative
	Amount Fen
	// Debit is nil if the bank never took the money, and Return if it never gave it back.
	Debit, Return *Line
	// SaidPaid and SaidFailed are what the bank reported, apart from its statement.
	SaidPaid, SaidFailed bool
}

// Reference is ours for the payout, which a bank may quote.
func (p *Payout) Reference() string { return fmt.Sprintf("PO%X", p.ID[:6]) }

// File is payouts that go to the bank together.
type File struct {
	Payouts []*Payout
	// Number is the one that Bursar gave it. Whoever plays the story sets it.
	Number string
	// total is that of all its payouts, and paid that of those which did not fail.
	total, paid Fen
}

// What happens to payouts.
type (
	// Sending sends payouts one by one.
	Sending struct {
		event
		Payouts []*Payout
	}
	// Outcomes ends those that are said to be paid, and leaves the outcome of the others unknown.
	Outcomes Sending
	// Export sends a file.
	Export struct {
		event
		File *File
	}
	// Result is the upload of the bank's result for a file.
	Result Export
	// Release is a supervisor's approval of the failures in a result.
	Release Export
)

var returnWords = []string{"退汇", "退票", "冲正", "汇款退回", "户名不符退汇", "来账退款", "收款账户已销户", "RETURNED"}

// newPayout gives no prisoner two, so a payee's account and an amount mean one payout.
func (g *generator) newPayout() *Payout {
	from := g.unpaid[0]
	g.unpaid = g.unpaid[1:]
	p := &Payout{ID: g.id(), From: from, Payee: from.family[0], Amount: g.amount()}
	g.Payouts = append(g.Payouts, p)
	return p
}

const maxPayoutsADay = 60

func (g *generator) payOut(day, count int) {
	var sent Sending
	for range min(max(count, 1), maxPayoutsADay) {
		p := g.newPayout()
		sent.Payouts = append(sent.Payouts, p)
		if g.chance(10) {
			continue // the bank never pays it, and never says so
		}
		p.SaidPaid = g.chance(70)
		p.Debit = g.payoutLine("payout", p, g.between(day, 10, 12), -p.Amount, pick(g.dice, "转账支出", "网银转账", "跨行汇款"))
		switch roll := g.IntN(100); {
		case roll < 14:
			p.Return = g.payoutLine("return", p, g.between(day+g.IntN(3), 13, 18), p.Amount, pick(g.dice, returnWords...))
		case roll < 24:
			g.sendBack(day+1+g.IntN(2), p)
		case roll < 32:
			g.addCharge(&Line{
				At: p.Debit.At.Add(time.Second), Amount: -2 * yuan, Summary: "跨行汇款手续费",
				Name: p.Debit.Name, Account: p.Debit.Account, Reference: p.Debit.Reference,
			}, "fee")
		}
	}
	g.tell(at(day, 9), sent)
	g.tell(at(day, 12), Outcomes(sent))
}

// payoutLine adds a payout's debit or return, on which the bank shows more or less of it.
func (g *generator) payoutLine(kind string, p *Payout, when time.Time, amount Fen, summary string) *Line {
	line := &Line{At: when, Amount: amount, Summary: summary, Truth: Truth{Payout: p}}
	switch roll := g.IntN(100); {
	case roll < 25:
		line.Kind, line.Reference, line.Name, line.Account = kind+": our reference", p.Reference(), p.Payee.Name, p.Payee.Account
	case roll < 40:
		line.Kind, line.Text = kind+": our reference", p.Reference()
	case roll < 80:
		line.Kind, line.Name, line.Account = kind+": payee’s account", p.Payee.Name, p.Payee.Account
	case roll < 90:
		line.Kind, line.Name = kind+": payee’s name only", p.Payee.Name
	default:
		line.Kind = kind + ": amount only"
	}
	g.Lines = append(g.Lines, line)
	return line
}

func (g *generator) exportFile(day int) {
	file, failing := &File{}, pick(g.dice, 0, 15, 15, 30, 30, 100)
	for range 2 + g.IntN(9) {
		p := g.newPayout()
		p.SaidFailed = g.chance(failing)
		p.SaidPaid = !p.SaidFailed
		file.Payouts, file.total = append(file.Payouts, p), file.total+p.Amount
		if p.SaidPaid {
			file.paid += p.Amount
		}
	}
	g.files = append(g.files, file)
	g.tell(at(day, 10), Export{File: file})
	// The result, or only its review, may come after the statement.
	resultDay := day + pick(g.dice, 0, 0, 0, 2)
	g.tell(at(resultDay, 17), Result{File: file})
	g.tell(at(max(resultDay, day+pick(g.dice, 0, 0, 1)), 18), Release{File: file})

	switch roll := g.IntN(10); {
	case roll < 6:
		g.debitFile(day, file, "file: its total", file.total)
	case roll < 8:
		g.debitFile(day, file, "file: less its failures", file.paid)
	default:
		for _, p := range file.Payouts {
			if p.SaidPaid {
				p.Debit = g.payoutLine("payout", p, g.between(day, 11, 13), -p.Amount, "代发")
			}
		}
	}
}

// debitFile takes one sum for a file, and returns the failed payouts that it includes.
func (g *generator) debitFile(day int, file *File, kind string, sum Fen) {
	if sum == 0 {
		return
	}
	debit := &Line{
		Kind: kind, At: g.between(day, 11, 13), Amount: -sum, Summary: pick(g.dice, "批量代发", "代发", "批量转账"),
		Truth: Truth{File: file}, quotesFile: g.chance(30),
	}
	g.Lines = append(g.Lines, debit)
	for _, p := range file.Payouts {
		if p.SaidPaid || sum == file.total {
			p.Debit = debit
		}
		if p.SaidPaid || p.Debit == nil {
			continue
		}
		when, summary := g.between(day+g.IntN(2), 14, 17), pick(g.dice, "批量代发失败退款", "代发退回", "代发失败", "退汇")
		if g.chance(60) {
			p.Return = g.payoutLine("file’s return", p, when, p.Amount, summary)
			continue
		}
		p.Return = &Line{Kind: "file’s return: amount only", At: when, Amount: p.Amount, Summary: summary, Truth: Truth{Payout: p}}
		g.Lines = append(g.Lines, p.Return)
	}
}
