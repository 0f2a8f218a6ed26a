package bankfile

import (
	"cmp"
	"strings"

	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/statement"
)

// readBook reads every sheet that has a statement's table.
func readBook(book *sheet.Book, options Options) (all []statement.Statement, err error) {
	sheets := make([]unmerged, len(book.Sheets))
	for at, s := range book.Sheets {
		sheets[at] = unmerge(s)
	}
	for _, s := range sheets {
		header, found := headerOf(s.Sheet, options.Mapping)
		if !found {
			continue
		}
		statements, err := s.read(book, header, options.Options)
		if err != nil {
			return nil, err
		}
		warnOverlaps(all, statements, s.Name)
		all = append(all, statements...)
	}
	if len(all) == 0 && !options.askColumns {
		all = readProven(book, sheets, options.Options)
	}
	if len(all) == 0 {
		return nil, unknownColumns(book, sheets, options.Options)
	}
	return all, nil
}

func headerOf(s sheet.Sheet, mapping *Mapping) (table.Header, bool) {
	rows := s.Rows
	if mapping != nil {
		if header, found := mapping.find(rows); found {
			return header, true
		}
	}
	header, found := recognise(s)
	if !found && mapping != nil && mapping.fitsBare(rows) {
		return mapping.header(), true
	}
	return header, found
}

// warnOverlaps keeps a copy or an extract of a sheet from counting twice.
func warnOverlaps(earlier, later []statement.Statement, name string) {
	identity := func(line statement.Line) statement.Line {
		line.Row, line.Balance = 0, nil
		return line
	}
	startingWith := map[statement.Line]*statement.Statement{}
	for at := range later {
		if len(later[at].Lines) > 0 {
			startingWith[identity(later[at].Lines[0])] = &later[at]
		}
	}
	for _, a := range earlier {
		for _, line := range a.Lines {
			if b := startingWith[identity(line)]; b != nil && (a.Account == b.Account || a.Account == "" || b.Account == "") {
				b.WarnUnbalanced("The sheet “{0}” repeats lines of an earlier sheet. Remove the copy.", name)
				return
			}
		}
	}
}

// sheetReader reads the lines that a sorter has kept.
type sheetReader struct {
	*sorter
	layout layout
	sided  bool // money in and money out have a column each
	owner  table.Key
}

func readSheet(book *sheet.Book, s sheet.Sheet, header table.Header, options table.Options) ([]statement.Statement, error) {
	sorted, err := sortRows(table.New(book, s, header, options), s.Rows[:header.At])
	if err != nil {
		return nil, err
	}
	if err := statement.CheckCounts(0, len(sorted.Rows)); err != nil {
		return nil, err
	}
	if err := checkUnit(s, header, sorted.Rows); err != nil {
		return nil, err
	}
	r := sheetReader{sorter: sorted, layout: layoutOf(header)}
	r.sided = r.Has(In.key()) && r.Has(Out.key()) || !r.Has(Amount.key())
	r.owner = r.ownerColumn()
	r.findDirection()
	r.Hints = table.DateHints{Order: r.layout.DateOrder, Recent: true}
	for _, row := range s.Rows[:header.At] {
		for _, text := range row.Texts() {
			if strings.ContainsAny(text, "/-.") { // a bare number in a title is seldom a date
				r.Hints.Others = append(r.Hints.Others, datesIn(sheet.Cell{Text: text})...)
			}
		}
	}
	for _, field := range []Field{Amount, In, Out} {
		if err := r.CheckDistinct(field.key()); err != nil && (field != Amount) == r.sided {
			return nil, err
		}
	}
	sections, err := r.sections()
	if err != nil {
		return nil, err
	}
	statements := make([]statement.Statement, len(sections))
	for at, section := range sections {
		if statements[at], err = r.statement(section); err != nil {
			return nil, err
		}
	}
	statements[0].WarnNotBooked(r.notBooked)
	return statements, nil
}

// ownerColumn returns the column that names our own account, or "".
func (r *sheetReader) ownerColumn() table.Key {
	if r.Has(ownAccount.key()) {
		return ownAccount.key()
	}
	if r.Has(anyAccount.key()) && (r.Has(Account.key()) || r.Has(Balance.key())) {
		return anyAccount.key()
	}
	return ""
}

// section is the rows of one account.
type section struct {
	account string
	rows    []table.Row
	facts   []fact
}

// sections splits a sheet by the account that a column, or else the nearest
// title above, names.
func (r *sheetReader) sections() (sections []*section, err error) {
	byAccount := map[string]*section{}
	current := &section{}
	sections = append(sections, current)
	turnTo := func(account string) {
		if account == "" || account == current.account {
			return
		}
		if current.account == "" {
			current.account, byAccount[account] = account, current
		} else if current = byAccount[account]; current == nil {
			current = &section{account: account}
			sections, byAccount[account] = append(sections, current), current
		}
	}
	facts := r.facts
	takeFacts := func(before int) error {
		for titled := false; len(facts) > 0 && facts[0].row < before; facts = facts[1:] {
			if f := facts[0]; f.label == labelAccount && !titled && (r.owner == "" || len(r.Rows) == 0) {
				account, err := accountIn(f.value)
				if err != nil {
					return r.atRow(f.row, err)
				}
				turnTo(account)
				titled = account != "" // a title may name the card after the account
			}
			current.facts = append(current.facts, facts[0])
		}
		return nil
	}
	for _, row := range r.Rows {
		if err := takeFacts(row.Number); err != nil {
			return nil, err
		}
		account, err := row.ID(r.owner)
		if err = cmp.Or(err, statement.CheckCounts(len(sections), 0)); err != nil {
			return nil, err
		}
		turnTo(account)
		current.rows = append(current.rows, row)
	}
	if err := takeFacts(1 << 30); err != nil {
		return nil, err
	}
	if len(sections) > 1 && r.owner != "" { // titles and totals are then about all accounts together
		for _, s := range sections {
			s.facts = nil
		}
	}
	return sections, nil
}

func (r *sheetReader) statement(sec *section) (statement.Statement, error) {
	d := draft{sheetReader: r, Statement: statement.Statement{Account: sec.account}}
	d.Lines, d.columns = make([]statement.Line, 0, len(sec.rows)), make([]sides, 0, len(sec.rows))
	if err := d.takeFacts(sec.facts); err != nil {
		return d.Statement, err
	}
	for at := range sec.rows {
		if err := d.addLine(sec.rows, at); err != nil {
			return d.Statement, err
		}
	}
	if err := d.decideSigns(); err != nil {
		return d.Statement, err
	}
	d.nameParties()
	d.Currency = cmp.Or(d.Currency, d.signCurrency, currencyIn(r.Title(Amount.key())), currencyIn(r.Title(In.key())), currencyIn(r.Title(Balance.key())))
	d.checkTotals(sec.facts)
	return d.Statement, nil
}
