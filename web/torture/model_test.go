package torture_test

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
)

// model is what was acknowledged and whose each movement is, in plain integers. Of the accounts that callers share it knows
// only the worth: not what a debit takes first, nor what a hold collects, nor whether an order should be refused.
type model struct {
	mu sync.Mutex
	// worth is each account's money less its debts, before payouts and batches, whose outcomes come later.
	worth    map[string]int64
	homes    map[string]string // the bank account of each prisoner who is not at the first pool
	purses   []*purse
	byFile   []string // the bank accounts that pay by file
	promised map[promise][]string
	payouts  map[payment]string // the account that pays
	// returned has what the payee's bank kept of each payment that it sent back.
	returned   map[payment]int64
	batches    []*batch
	businesses map[string]*business // by memo
	misread    []string             // the dedicated bank accounts whose readings may be wrong
	lives      []*life
	collected  []due             // what the exchange has collected at maturity
	received   map[string]bool   // the dues that have reached the bank
	closed     map[string]string // each day's figures when it was closed
	truths     map[movement]truth
	debtors    []*debtor
	// arrived has the payments that the payee has shown he got, and that his bank can no longer send back.
	arrived map[payment]bool
	serials int64
}

// payment is all that the bank's ledger says of a payout.
type payment struct {
	payee string
	fen   int64
}

type batch struct {
	id, house                  string
	gives                      map[string]int64
	approved, reversalApproved bool
	// funded means that the money for it is sure to be there.
	funded bool
}

type business struct {
	id       string
	fen      int64
	approved bool
}

// promise is a query for the values of which an acknowledgement must still hold, each once.
type promise string

var (
	isPosted   = promise(`select ` + hex("id") + ` from transactions where state in ('success', 'reversed')`)
	isHeld     = promise(`select reference from holds`)
	isApproved = promise(`select ` + hex("id") + ` from reviews where state = 'approved'`)
	isRejected = promise(`select ` + hex("id") + ` from reviews where state = 'rejected'`)
	isClosed   = promise(`select number from accounts where status = 'closed'`)
)

func newModel() *model {
	return &model{
		worth: map[string]int64{}, promised: map[promise][]string{}, payouts: map[payment]string{}, returned: map[payment]int64{},
		businesses: map[string]*business{}, closed: map[string]string{}, homes: map[string]string{}, received: map[string]bool{},
		truths: map[movement]truth{}, arrived: map[payment]bool{},
	}
}

func (m *model) locked(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *model) credit(account string, fen int64) { m.locked(func() { m.worth[account] += fen }) }

func (m *model) open(account, bank string, fen int64) {
	m.locked(func() { m.homes[account], m.worth[account] = bank, fen })
}

// bankOf returns the bank account that holds an account's money.
func (m *model) bankOf(account string) (bank string) {
	if bank, _, isHouse := strings.Cut(account, "-"); isHouse {
		return bank
	}
	if strings.HasSuffix(account, transferred("")) {
		return otherPool
	}
	m.locked(func() { bank = cmp.Or(m.homes[account], pool) })
	return bank
}

func (m *model) move(from, to string, fen int64) {
	m.credit(from, -fen)
	m.credit(to, fen)
}

func (m *model) promise(p promise, of string) {
	m.locked(func() { m.promised[p] = append(m.promised[p], of) })
}

func (m *model) order(from string, to payment) { m.locked(func() { m.payouts[to] = from }) }

func (m *model) upload(b *batch) { m.locked(func() { m.batches = append(m.batches, b) }) }

func (m *model) apply(memo string, b *business) { m.locked(func() { m.businesses[memo] = b }) }

func (m *model) close(day, figures string) { m.locked(func() { m.closed[day] = figures }) }

// keep reports whether the payee has the payment, and has not spoken of it before.
func (m *model) keep(p payment) (first bool) {
	m.locked(func() {
		if _, returned := m.returned[p]; !returned && !m.arrived[p] {
			m.arrived[p], first = true, true
		}
	})
	return first
}

// sendBack reports whether the payment has not been sent back before.
func (m *model) sendBack(p payment, kept int64) (first bool) {
	m.locked(func() {
		if _, before := m.returned[p]; !before && !m.arrived[p] {
			m.returned[p], first = kept, true
		}
	})
	return first
}

// serial returns a small number that it has not returned before.
func (m *model) serial() (next int64) {
	m.locked(func() { m.serials++; next = m.serials })
	return next
}

// transferred names a prisoner's account at the other institution.
func transferred(number string) string { return number + " at " + otherPool }

// fenOf reads an amount with two decimals. An absent one is zero.
func fenOf(amount string) int64 {
	fen, _ := strconv.ParseInt(strings.Replace(amount, ".", "", 1), 10, 64)
	return fen
}
