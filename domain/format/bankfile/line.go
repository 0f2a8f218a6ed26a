package bankfile

import (
	"cmp"
	"regexp"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/statement"
)

// draft is a statement that is being read from a sheet.
type draft struct {
	*sheetReader
	statement.Statement
	rows         []table.Row // of each line
	columns      []sides     // of each line
	lineCurrency string      // as a column names it
	signCurrency string      // as the amounts show it
	plus         bool        // an amount is written with a plus
	warnedMasked bool
	warnedRound  bool
}

// sides is a line's amount as the file has it, before minus signs are understood.
type sides struct{ in, out money.Amount }

func (d *draft) addLine(rows []table.Row, at int) error {
	row := rows[at]
	if err := row.CheckWidth(); err != nil {
		return err
	}
	if d.isNotice(rows, at) {
		return nil
	}
	line := statement.Line{
		Row:       row.Number,
		Name:      row.Text(Name.key()),
		Memo:      strings.TrimSpace(row.Joined(Memo.key()) + d.moreMemo[row.Number]),
		Summary:   d.summary(row),
		Reference: statement.UnlessFiller(row.Text(Reference.key())),
	}
	if mark := row.Text(Reversal.key()); mark != "" {
		line.Reversal = wordOf(mark) != wordNo
	}
	whenErr := d.readWhen(row, &line)
	amounts, amountErr := d.readSides(row)
	serial, serialErr := row.ID(Serial.key())
	subAccount, subAccountErr := row.ID(SubAccount.key())
	if err := cmp.Or(whenErr, amountErr, serialErr, subAccountErr, d.readBalance(row, &line), d.checkCurrency(row)); err != nil {
		return err
	}
	line.Serial, line.SubAccount, line.Account = statement.UnlessFiller(serial), statement.UnlessFiller(subAccount), d.account(row, Account)
	d.Lines, d.rows, d.columns = append(d.Lines, line), append(d.rows, row), append(d.columns, amounts)
	return nil
}

// summary returns the bank's own description of the line. A file with one column of text may have the payer's words in it.
func (d *draft) summary(row table.Row) string {
	if columns := d.Columns[Memo.key()]; len(columns) > 1 && wordOf(d.Cells[columns[0]]) == wordSummary {
		return row.Text(Memo.key())
	}
	return ""
}

// isNotice reports whether a row has no amount, and its balance shows that no
// money moved.
func (d *draft) isNotice(rows []table.Row, at int) bool {
	row := rows[at]
	if !row.Blank(Amount.key()) || !row.Blank(In.key()) || !row.Blank(Out.key()) || !table.IsAmount(row.Text(Balance.key())) {
		return false
	}
	same := func(other int) bool {
		return other >= 0 && other < len(rows) && rows[other].Text(Balance.key()) == row.Text(Balance.key())
	}
	return same(at-1) || same(at+1)
}

func (d *draft) readWhen(row table.Row, line *statement.Line) (err error) {
	var clock table.Clock
	if line.BookedOn, clock, err = row.Moment(d.day); err != nil {
		return err
	}
	if clock.SinceMidnight == 0 && d.day != Time.key() && !row.Blank(Time.key()) {
		if clock = row.Clock(Time.key()); clock.Precision == 0 {
			// The time of a payment that was booked on a later day says nothing about that day.
			if day, at, err := d.ParseMoment(d.cell(row, Time), d.day); err == nil && day == line.BookedOn {
				clock = at
			}
		}
	}
	if clock.SinceMidnight != 0 { // midnight is how banks write "no time"
		line.Time = statement.TimeOfDay(clock)
	}
	return nil
}

func (d *draft) readSides(row table.Row) (s sides, err error) {
	if !d.sided {
		return d.readMarked(row)
	}
	if row.Blank(In.key()) && row.Blank(Out.key()) {
		return s, fault.Invalid("blank_cell", "The line has no amount.").At(row.Place())
	}
	var inErr, outErr error
	if !row.Blank(In.key()) {
		s.in, inErr = d.amount(row, In)
	}
	if !row.Blank(Out.key()) {
		s.out, outErr = d.amount(row, Out)
	}
	if s.in != 0 && s.out != 0 {
		return s, fault.Invalid("two_amounts", "The line has both money in and money out.").At(row.Place())
	}
	return s, cmp.Or(inErr, outErr)
}

// readMarked reads the one amount, and the mark beside it if there is one.
func (d *draft) readMarked(row table.Row) (sides, error) {
	amount, err := d.amount(row, Amount)
	d.plus = d.plus || strings.ContainsAny(row.Text(Amount.key()), "+＋")
	if err != nil || amount == 0 || !d.Has(Direction.key()) {
		return sides{in: amount}, err
	}
	mark := d.cell(row, Direction).Text
	switch sign := signOf(mark); {
	case sign < 0:
		return sides{out: amount}, nil
	case sign > 0, amount < 0:
		return sides{in: amount}, nil
	}
	return sides{}, row.At(Direction.key(), statement.UnknownDirection(mark))
}

func signOf(mark string) money.Amount {
	switch word := wordOf(mark); {
	case word == wordIn, mark == "+":
		return 1
	case word == wordOut, mark == "-":
		return -1
	}
	return 0
}

func (d *draft) amount(row table.Row, field Field) (money.Amount, error) {
	amount, err := row.Amount(field.key())
	if sign := row.Currency(field.key()); err == nil && sign != "" {
		if d.signCurrency = cmp.Or(d.signCurrency, sign); sign != d.signCurrency {
			return 0, row.At(field.key(), statement.MixedCurrencies(d.signCurrency, sign))
		}
	}
	return amount, err
}

var masked = regexp.MustCompile(`^[-+]?[\d,. ]*[xXyYzZ*][xXyYzZ*\d,. ]*$`)

func (d *draft) readBalance(row table.Row, line *statement.Line) error {
	if row.Blank(Balance.key()) {
		return nil
	}
	balance, err := row.Amount(Balance.key())
	if err == nil {
		line.Balance = &balance
	} else if masked.MatchString(row.Text(Balance.key())) {
		if !d.warnedMasked {
			d.WarnUnbalanced("{0}: the balance is masked, so the lines cannot be checked. Use the file as the bank made it.", row.Place())
		}
		d.warnedMasked, err = true, nil
	}
	return err
}

// checkCurrency holds a line to the title's currency and that of the lines before.
func (d *draft) checkCurrency(row table.Row) error {
	if text := row.Text(Currency.key()); text != "" && text != d.lineCurrency {
		currency := cmp.Or(currencyIn(strings.ToUpper(text)), text)
		if d.Currency = cmp.Or(d.Currency, currency); currency != d.Currency {
			return row.At(Currency.key(), statement.MixedCurrencies(d.Currency, currency))
		}
		d.lineCurrency = text
	}
	// Many currencies share the signs of the dollar and the yuan.
	shared := d.signCurrency == "USD" && strings.HasSuffix(d.Currency, "D") || d.signCurrency == "CNY" && d.Currency == "JPY"
	if d.Currency != "" && d.signCurrency != "" && d.signCurrency != d.Currency && !shared {
		return fault.At(row.Place(), statement.MixedCurrencies(d.Currency, d.signCurrency))
	}
	return nil
}

// account reads the other party's account. One that a spreadsheet has rounded
// is dropped: the line is sound without it, but a refund to it would not be.
func (d *draft) account(row table.Row, field Field) string {
	account, err := row.ID(field.key())
	if refusal, ok := fault.As(err); ok && !d.warnedRound {
		d.Warnings, d.warnedRound = append(d.Warnings, statement.Warning{Message: refusal.Message}), true
	}
	return statement.UnlessFiller(account)
}

// nameParties picks the payer of money in and the payee of money out, where a
// file has columns for both.
func (d *draft) nameParties() {
	payeeIsAnyone := !d.Has(payerName.key()) && table.Fold(d.Title(payeeName.key())) == "payee"
	for at, row := range d.rows {
		line := &d.Lines[at]
		name, account := payerName, payerAccount
		if line.Amount < 0 || payeeIsAnyone {
			name, account = payeeName, payeeAccount
		}
		line.Name = cmp.Or(line.Name, row.Text(name.key()))
		line.Account = cmp.Or(line.Account, d.account(row, account))
	}
}
