package site

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// MaxBalanceRows is the longest list of balances.
const MaxBalanceRows = 50_000

const (
	numberColumn   table.Key = "number"
	nameColumn     table.Key = "name"
	wingColumn     table.Key = "wing"
	personalColumn table.Key = "personal"
	labourColumn   table.Key = "labour"
	frozenColumn   table.Key = "frozen"
	totalColumn    table.Key = "total"
)

// BalanceSchema is the columns of a list of balances.
var BalanceSchema = table.Schema{
	{Key: numberColumn, Label: "Prisoner number", Identifies: true, Required: true, Names: []string{"罪犯编号", "人员编号", "Prisoner number", "服刑人员编号", "囚号", "编号", "账号", "Number", "Account"}},
	{Key: nameColumn, Label: "Name", Identifies: true, Names: []string{"姓名", "罪犯姓名", "服刑人员姓名", "Prisoner’s name", "Prisoner name", "Name"}},
	{Key: wingColumn, Label: "Wing", Names: []string{"监区", "所在监区", "队别", "Wing"}},
	{Key: personalColumn, Label: "Personal", Sum: true, Names: []string{"个人款", "个人钱款", "个人资金", "个人余额", "个人", "零花钱", "Personal"}},
	{Key: labourColumn, Label: "Labour", Sum: true, Names: []string{"劳动报酬", "劳动报酬余额", "劳酬", "Labour", "Labor"}},
	{Key: frozenColumn, Label: "Frozen", Sum: true, Names: []string{"冻结", "冻结金额", "冻结余额", "冻结款", "Frozen"}},
	{Key: totalColumn, Label: "Book balance", Sum: true, Names: []string{"账面余额", "总余额", "账户余额", "期末余额", "余额", "合计", "Book balance", "Balance", "Total"}},
}

// BalanceRow is one prisoner in a list of balances.
type BalanceRow struct {
	No                 int // rises through the list, and is the row's number in a plain one
	Place              phrase.Message
	Number, Name, Wing string
	ledger.Balances
	// Problem is why the row cannot be used.
	Problem phrase.Message
}

// Bad reports whether the row has a problem.
func (r BalanceRow) Bad() bool { return !r.Problem.IsZero() }

func (r *BalanceRow) refuse(err error) {
	if refusal, ok := fault.As(err); ok && !r.Bad() {
		r.Problem = refusal.Message
	}
}

func (r *BalanceRow) reject(text phrase.Text, args ...any) {
	if !r.Bad() {
		r.Problem = phrase.Say("{0}: {1}", r.Place, phrase.Say(text, args...))
	}
}

// BalanceList is a file of balances.
type BalanceList struct {
	Rows []BalanceRow
	// Split means that the file tells personal from labour and frozen.
	Split bool
}

// Bad returns the rows that have a problem.
func (l BalanceList) Bad() []BalanceRow {
	return slices.DeleteFunc(slices.Clone(l.Rows), func(row BalanceRow) bool { return !row.Bad() })
}

// Sum adds up the rows, as far as they could be read.
func (l BalanceList) Sum() (sum ledger.Balances) {
	for _, row := range l.Rows {
		sum = sum.Plus(row.Balances)
	}
	return sum
}

// ReadBalances returns every row of a file, each with its problem if it has one. Only a file
// that holds no such list, or can be read in two ways, is refused.
func ReadBalances(data []byte, options table.Options) (BalanceList, error) {
	found, err := table.Read(data, BalanceSchema, options)
	if err != nil {
		return BalanceList{}, err
	}
	has := func(key table.Key) bool { return found.Position(key) >= 0 }
	switch {
	case !has(personalColumn) && !has(totalColumn):
		return BalanceList{}, table.MissingColumn("Book balance")
	case len(found.Rows) == 0:
		return BalanceList{}, fault.Invalid("empty_list", "The file has no rows under its header.")
	case len(found.Rows) > MaxBalanceRows:
		return BalanceList{}, fault.TooLarge("too_many_rows", "A list of balances has at most {0} rows.", MaxBalanceRows)
	}
	list := BalanceList{Rows: make([]BalanceRow, len(found.Rows)), Split: true}
	seen, last := map[string]phrase.Message{}, 0
	for i, cells := range found.Rows {
		row := &list.Rows[i]
		last = max(last+1, cells.Number)
		row.No, row.Place = last, cells.Place()
		row.refuse(row.readPrisoner(cells))
		row.refuse(row.readBalances(cells, cells.Has(personalColumn)))
		list.Split = list.Split && cells.Has(personalColumn) && cells.Has(labourColumn) && cells.Has(frozenColumn)
		if first, twice := seen[row.Number]; twice {
			row.reject("{0} is listed twice ({1}).", row.Number, first)
		} else {
			seen[row.Number] = row.Place
		}
	}
	return list, nil
}

func (r *BalanceRow) readPrisoner(cells table.Row) error {
	id, err := cells.ID(numberColumn)
	if err == nil && id == "" {
		err = cells.At(numberColumn, fault.Invalid("blank_cell", "The cell is empty."))
	}
	// Text that cannot be stored is dropped, and the row is refused for it.
	text := func(key table.Key, value string) string {
		if unfit := fault.CheckText("", value, ledger.MaxNameLength); unfit != nil {
			err = cmp.Or(err, cells.At(key, unfit))
			return ""
		}
		return value
	}
	r.Number, r.Name, r.Wing = text(numberColumn, id), text(nameColumn, cells.Text(nameColumn)), text(wingColumn, cells.Text(wingColumn))
	return err
}

// readBalances takes personal as what the total leaves, if the file has no column for it.
func (r *BalanceRow) readBalances(cells table.Row, hasPersonal bool) error {
	var read ledger.Balances
	keys := []table.Key{personalColumn, labourColumn, frozenColumn, totalColumn}
	for i, into := range []*money.Amount{&read.Personal, &read.Labour, &read.Frozen, &read.Book} {
		if cells.Blank(keys[i]) && (hasPersonal || keys[i] != totalColumn) {
			continue
		}
		var err error
		if *into, err = cells.Amount(keys[i]); err != nil {
			return err
		}
	}
	parts := read.Personal + read.Labour + read.Frozen
	switch {
	case !slices.ContainsFunc(keys, func(key table.Key) bool { return !cells.Blank(key) }):
		r.reject("The row has no balance. Write 0 if there is no money.")
	case !hasPersonal:
		read.Personal = read.Book - parts
	case cells.Blank(totalColumn):
		read.Book = parts
	case read.Book != parts:
		r.reject("Personal, labour and frozen add up to {0}, but the balance is {1}.", parts, read.Book)
	}
	r.Balances = read
	return nil
}
