package site

import (
	"cmp"
	"slices"
	"strings"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// OpeningTerms are what is stated about a file of opening balances, from papers other than the file.
type OpeningTerms struct {
	BankAccount string `json:"bank_account"`
	// Bank, Channel and Device describe a bank account that is new.
	Bank    string `json:"bank"`
	Channel string `json:"channel"`
	Device  string `json:"device"`
	// Balance is the bank's own figure at the end of Day.
	Day     calendar.Day `json:"day"`
	Balance money.Amount `json:"balance"`
	// Count and Total are the control figures of the prisoners' rows.
	Count int          `json:"count"`
	Total money.Amount `json:"total"`
	// What the bank account holds besides the prisoners' money.
	Canteen  money.Amount `json:"canteen"`
	Payroll  money.Amount `json:"payroll"`
	Interest money.Amount `json:"interest"`
	// Parallel leaves payouts to the old system, but for those of wings that have been switched.
	Parallel bool          `json:"parallel"`
	Options  table.Options `json:"options"`
}

// House is the institution's own money in the bank account.
func (t OpeningTerms) House() money.Amount { return t.Canteen + t.Payroll + t.Interest }

// Check refuses terms that no file could meet.
func (t OpeningTerms) Check(today calendar.Day) error {
	switch {
	case t.Day > today:
		return fault.Invalid("invalid_day", "{0} has not come yet.", t.Day).On("day")
	case min(t.Balance, t.Total, t.Canteen, t.Payroll, t.Interest) < 0:
		return fault.Invalid("invalid_amount", "An opening balance may not be negative.")
	}
	return cmp.Or(
		fault.RequireText("bank_account", t.BankAccount, ledger.MaxNumberLength), fault.CheckText("bank", t.Bank, ledger.MaxNameLength),
		fault.CheckText("channel", t.Channel, ledger.MaxNameLength), fault.CheckText("device", t.Device, ledger.MaxNameLength))
}

// Opening is the dry run of a file of opening balances.
type Opening struct {
	// Leaves is the switch that starts its parallel run, and Kept the wings that this leaves alone.
	Leaves Switch
	Kept   []string
	OpeningTerms
	BalanceList
	// NewBank means that loading it adds the bank account.
	NewBank bool
}

// Judge marks the rows that cannot open an account at the bank account. A prisoner who
// is in the register already must be held there, under the same name.
func (o *Opening) Judge(bank ledger.BankAccountID, known map[string]ledger.Account, numbers ledger.Numbers) {
	for i := range o.Rows {
		row := &o.Rows[i]
		if refusal, ok := fault.As(ledger.CheckProfile(row.Number, row.Name, row.Wing)); ok {
			row.reject("Check the number, name and wing. {0}", refusal.Message)
		}
		if min(row.Personal, row.Labour, row.Frozen) < 0 {
			row.reject("An opening balance may not be negative.")
		}
		switch account, exists := known[row.Number]; {
		case !exists:
			// A number that is listed twice has been marked by the reader.
			if refusal, ok := fault.As(numbers.Add(row.Number)); ok && refusal.Code != ledger.CodeDuplicateAccount {
				row.reject("Check the number, name and wing. {0}", refusal.Message)
			}
		case account.BankAccount != bank || account.Kind != ledger.Prisoner || account.Status == ledger.Closed:
			row.reject("Account {0} already exists.", row.Number)
		case !sameName(account.Name, row.Name):
			row.reject("The register has {0} as {1}.", row.Number, account.Name)
		}
	}
}

func sameName(a, b string) bool { return charset.Fold(a) == charset.Fold(b) }

// Obstacles says everything that keeps the file from being loaded.
func (o Opening) Obstacles() (obstacles []phrase.Message) {
	if bad := len(o.Bad()); bad > 0 {
		obstacles = append(obstacles, phrase.Say("{0|row|rows} must be corrected.", bad))
	}
	if len(o.Rows) != o.Count {
		obstacles = append(obstacles, phrase.Say("The control count is {0}, but the file has {1|row|rows}.", o.Count, len(o.Rows)))
	}
	sum := o.Sum().Book
	if sum != o.Total {
		obstacles = append(obstacles, phrase.Say("The control total is {0}, but the rows add up to {1}: a difference of {2}.", o.Total, sum, (o.Total-sum).Abs()))
	}
	if all := sum + o.House(); all != o.Balance {
		obstacles = append(obstacles, phrase.Say("The bank’s balance is {0}, but the prisoners’ and the house’s money add up to {1}: a difference of {2}.",
			o.Balance, all, (o.Balance-all).Abs()))
	}
	return obstacles
}

// Facts are the figures that a reviewer holds against the papers.
func (o Opening) Facts() []phrase.Fact {
	sum := o.Sum()
	facts := []phrase.Fact{
		phrase.Is("Bank account", o.BankAccount), phrase.Is("Balances at the end of", o.Day), phrase.Is("Balance at the bank", o.Balance),
		phrase.Is("Control count", o.Count), phrase.Is("Control total", o.Total),
		phrase.Is("Personal", sum.Personal), phrase.Is("Labour", sum.Labour), phrase.Is("Frozen", sum.Frozen),
		phrase.Is("Canteen takings held", o.Canteen), phrase.Is("Payroll funding held", o.Payroll), phrase.Is("Interest held", o.Interest),
	}
	if o.NewBank {
		facts = append(facts, phrase.Is("Bank", o.Bank), phrase.Is("Channel", o.Channel), phrase.Is("Device at Farm", o.Device))
	}
	if o.Parallel {
		facts = append(facts, phrase.Is("Payouts are made by", OldSystem))
	}
	if len(o.Kept) > 0 {
		facts = append(facts, phrase.Is("Wings that stay switched", strings.Join(o.Kept, ", ")))
	}
	return facts
}

// PlanRun says what the opening's parallel run leaves to the old system. Before any switch that is the
// whole institution. After one it is only the wings that the file brings in.
func (o *Opening) PlanRun(plan ParallelPlan, wings []WingStanding) {
	o.Leaves = Switch{To: OldSystem, Whole: plan.Version == 0}
	if o.Leaves.Whole {
		return
	}
	for _, w := range wings {
		if w.Name != "" && w.System == Bursar && (w.Prisoners > 0 || plan.Old) {
			o.Kept = append(o.Kept, w.Name)
		}
	}
	for _, row := range o.Rows {
		if row.Wing != "" && !plan.Parallel(row.Wing) && !slices.Contains(o.Kept, row.Wing) && !slices.Contains(o.Leaves.Wings, row.Wing) {
			o.Leaves.Wings = append(o.Leaves.Wings, row.Wing)
		}
	}
}

// CheckLoadable refuses an opening that has Obstacles.
func (o Opening) CheckLoadable() error {
	if obstacles := o.Obstacles(); len(obstacles) > 0 {
		return fault.Invalid("bad_opening", "Nothing was loaded. {0}", obstacles[0])
	}
	return nil
}
