package farmsim

import (
	"cmp"
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"bursar/domain/money"
)

// UnlistedBalance is what an account opens with under Options.Unlisted.
const UnlistedBalance = 1_000_000 * money.Yuan

// Account is an account at the simulated bank, and the device that works it.
type Account struct {
	Number  string       `json:"number"`
	Bank    string       `json:"bank"`
	Device  string       `json:"device"`
	Balance money.Amount `json:"balance"`
}

// Movement is a line of the bank's own ledger.
type Movement struct {
	Account      string       `json:"account"`
	Amount       money.Amount `json:"amount"` // money in is positive
	At           time.Time    `json:"at"`     // default now
	PartyBank    string       `json:"party_bank"`
	PartyAccount string       `json:"party_account"`
	PartyName    string       `json:"party_name"`
	Memo         string       `json:"memo"`
	Serial       string       `json:"serial"` // the bank makes one up if it is empty
	// LooksLike is the fingerprint of a line from which Farm cannot tell this one.
	LooksLike string `json:"looks_like,omitempty"`
	// Direction is the word that a pull shows in place of deposit or withdraw.
	Direction string `json:"direction,omitempty"`

	// The bank fills these in.
	Fingerprint string       `json:"fingerprint"`
	Balance     money.Amount `json:"balance"`
	Key         string       `json:"key"` // of the transfer that made it
}

type account struct {
	Account
	lines    []Movement // oldest first
	stored   map[string]bool
	misread  *money.Amount
	baseline *money.Amount
}

// Open adds an account, in place of any with the same number.
func (f *Farm) Open(opened Account) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.open(opened)
}

func (f *Farm) open(opened Account) {
	opened.Number = digits(opened.Number)
	f.accounts[opened.Number] = &account{Account: opened, stored: map[string]bool{}}
}

func digits(number string) string { return strings.ReplaceAll(strings.TrimSpace(number), "-", "") }

// Book puts a deposit, or a debit that Farm did not make, on the bank's ledger.
func (f *Farm) Book(movement Movement) (Movement, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	held, err := f.account(movement.Account)
	if err != nil {
		return Movement{}, err
	}
	movement.Key = ""
	movement = f.book(held, movement)
	if f.options.AutoPull {
		f.announce(held)
	}
	return movement, nil
}

func (f *Farm) account(number string) (*account, error) {
	if held := f.accounts[digits(number)]; held != nil {
		return held, nil
	}
	return nil, fmt.Errorf("the bank has no account %q", number)
}

func (f *Farm) book(held *account, movement Movement) Movement {
	f.serial++
	held.Balance += movement.Amount
	if movement.At.IsZero() {
		movement.At = f.now()
	}
	movement.Account, movement.Balance = held.Number, held.Balance
	movement.Serial = cmp.Or(movement.Serial, fmt.Sprintf("S%s%05d", movement.At.In(f.options.Zone).Format("060102150405"), f.serial))
	movement.Fingerprint = cmp.Or(movement.LooksLike, "fp-"+strings.ToLower(rand.Text()))
	held.lines = append(held.lines, movement)
	return movement
}

// Return has the payee's bank send back the payment with the key, less a fee.
func (f *Farm) Return(key string, fee money.Amount) (Movement, error) {
	for _, paid := range f.Payments() {
		if paid.Key == key {
			return f.Book(Movement{
				Account: paid.Account, Amount: -paid.Amount - fee, Memo: "退汇 " + paid.Serial,
				PartyBank: paid.PartyBank, PartyAccount: paid.PartyAccount, PartyName: paid.PartyName,
			})
		}
	}
	return Movement{}, fmt.Errorf("the bank made no payment with key %q", key)
}

// Misread makes the next balance task read a wrong figure for the account.
func (f *Farm) Misread(number string, shown money.Amount) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	held, err := f.account(number)
	if err == nil {
		held.misread = &shown
	}
	return err
}

// Accounts returns the accounts with their present balances, by number.
func (f *Farm) Accounts() []Account {
	f.mu.Lock()
	defer f.mu.Unlock()
	accounts := []Account{}
	for _, held := range f.sortedAccounts() {
		accounts = append(accounts, held.Account)
	}
	return accounts
}

func (f *Farm) sortedAccounts() []*account {
	return slices.SortedFunc(maps.Values(f.accounts), func(a, b *account) int { return cmp.Compare(a.Number, b.Number) })
}

// Ledger returns every movement, by account and then oldest first.
func (f *Farm) Ledger() []Movement {
	f.mu.Lock()
	defer f.mu.Unlock()
	ledger := []Movement{}
	for _, held := range f.sortedAccounts() {
		ledger = append(ledger, held.lines...)
	}
	return ledger
}

// Payments returns the movements that transfers made: what was really paid.
func (f *Farm) Payments() []Movement {
	return slices.DeleteFunc(f.Ledger(), func(movement Movement) bool { return movement.Key == "" })
}

// WriteStatement writes an account's whole ledger as the bank's CSV export.
func (f *Farm) WriteStatement(w io.Writer, number string) error {
	f.mu.Lock()
	held, err := f.account(number)
	if err != nil {
		f.mu.Unlock()
		return err
	}
	lines := slices.Clone(held.lines)
	f.mu.Unlock()

	currency := f.options.Currency
	if currency == "CNY" {
		currency = "人民币"
	}
	rows := [][]string{
		{"示例银行账户交易明细"},
		{"账号：" + digits(number), "币种：" + currency},
		{},
		{"交易日期", "流水号", "对方户名", "对方账号", "借方发生额", "贷方发生额", "余额", "摘要"},
	}
	for _, line := range lines {
		debit, credit := "", line.Amount.Abs().Grouped()
		if line.Amount < 0 {
			debit, credit = credit, debit
		}
		rows = append(rows, []string{
			line.At.In(f.options.Zone).Format(time.DateOnly), line.Serial, line.PartyName, line.PartyAccount,
			debit, credit, line.Balance.Grouped(), line.Memo,
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
