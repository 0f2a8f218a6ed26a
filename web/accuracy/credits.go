package accuracy

// Receipt is money that staff have been told to expect.
type Receipt struct {
	event
	ID ID
	// For is nil for the funding of wages.
	For                            *Prisoner
	Amount                         Fen
	Payer, PayerAccount, Reference string
}

// Sheet is a day's cash from the counter, which a clerk takes to the bank.
type Sheet struct {
	event
	Cash  []Cash
	Total Fen
	Slip  string
	// ID is the one that Bursar gave it. Whoever plays the story sets it.
	ID  string
	day int
}

// Cash is one payment at the counter.
type Cash struct {
	For    *Prisoner
	Payer  string
	Amount Fen
}

func (g *generator) deposit(day int) {
	// Some families pay far more often than others.
	p := g.Prisoners[g.IntN(1+g.IntN(Prisoners))*2003%Prisoners]
	g.meet(p)
	payer := pick(g.dice, p.family...)
	line := &Line{
		At: g.between(day, 0, 24), Amount: g.amount(), Name: payer.Name, Account: payer.Account, Truth: Truth{For: p}, payer: payer,
		Summary: pick(g.dice, "电子汇入", "电子汇入", "转账存入", "跨行转入", "网银转账"), note: Careless(g.Rand, p.Number, p.Name, payer.Name),
	}
	line.Kind = "deposit: " + line.note.Kind
	switch {
	case p.SubAccount != "" && g.days[day].showsSubAccounts() && g.chance(80):
		line.Kind, line.SubAccount = "deposit: to a sub-account", p.SubAccount
	case g.chance(1):
		line.Kind, line.Summary = "deposit: cash at a branch", pick(g.dice, "现金存入", "ATM存款")
		line.Name, line.Account, line.payer, line.note = "", "", nil, Note{Text: p.Number, Number: p.Number}
	case len(payer.registrations) > 0:
		line.Kind = "deposit: from a registered payer"
	}
	line.Text = line.note.Text
	g.Lines = append(g.Lines, line)
}

const kindSentBack = "deposit: a payee’s own 退回"

// sendBack has a payee pay in some or all of what he was paid, in words that a bank might use.
func (g *generator) sendBack(day int, paid *Payout) {
	p := paid.From
	note := Note{Number: orNothing(g.chance(75), p.Number)}
	note.Text = note.Number + pick(g.dice, " 用不完 退回给儿子", "退回", " 退款", " 多的退回")
	g.Lines = append(g.Lines, &Line{
		Kind: kindSentBack, At: g.between(day, 8, 22), Amount: pick(g.dice, paid.Amount, paid.Amount*6/10), Summary: "电子汇入",
		Name: paid.Payee.Name, Account: paid.Payee.Account, Text: note.Text, Truth: Truth{For: p}, note: note, payer: paid.Payee,
	})
}

func (g *generator) expect(day, count int) {
	for range max(count, 1) {
		receipt := &Receipt{
			ID: g.id(), Amount: g.amount() * pick[Fen](g.dice, 1, 1, 10), Reference: "HT" + g.digits(8),
			Payer: "示例" + g.name(menNames) + "服装厂", PayerAccount: "3602" + g.digits(15),
		}
		line := &Line{
			At: g.between(day, 10, 17), Amount: receipt.Amount, Name: receipt.Payer, Account: receipt.PayerAccount,
			Summary: "电子汇入", Text: pick(g.dice, "加工费", "劳务费", ""), Truth: Truth{Receipt: receipt},
			Evidence: Evidence{Identified: true, Bookable: true, Clued: true},
		}
		if g.chance(30) {
			receipt.For = pick(g.dice, g.Prisoners...)
			line.Text = receipt.For.Name + "转监余款"
		}
		switch g.IntN(5) {
		case 0, 1:
			line.Kind, line.Text = "receipt: reference", line.Text+" "+receipt.Reference
			receipt.PayerAccount = orNothing(g.chance(50), receipt.PayerAccount)
		case 2, 3:
			line.Kind = "receipt: payer’s account"
		default:
			line.Kind, line.Evidence, receipt.PayerAccount = "receipt: payer’s name only", Evidence{Clued: true}, ""
		}
		g.tell(at(pick(g.dice, max(day-2, 0), day, day, day+2), 8), receipt)
		if g.chance(90) {
			g.Lines = append(g.Lines, line)
		}
	}
}

func (g *generator) takeCash(day int) {
	sheet := &Sheet{Slip: "XJ" + g.digits(6), day: day}
	for range 1 + g.IntN(4) {
		p := pick(g.dice, g.Prisoners...)
		cash := Cash{For: p, Payer: p.family[0].Name, Amount: yuan * pick[Fen](g.dice, 100, 200, 300, 500)}
		sheet.Cash, sheet.Total = append(sheet.Cash, cash), sheet.Total+cash.Amount
	}
	g.sheets = append(g.sheets, sheet)
	g.tell(at(day, 14), sheet)
	g.Lines = append(g.Lines, &Line{
		Kind: "banked cash", At: g.between(day+pick(g.dice, 0, 0, 1), 15, 17), Amount: sheet.Total,
		Summary: pick(g.dice, "现金存入", "现金缴款", "存现", "柜面存款"), Truth: Truth{Sheet: sheet},
	})
}
