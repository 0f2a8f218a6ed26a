package torture_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

// judge holds the books against the model and the simulators' own ledgers. It reads Bursar's tables and the output of
// its commands, and calls none of its code.
func (w *world) judge() {
	worth := maps.Clone(w.model.worth)
	inTransit := w.judgePayouts(worth)
	w.judgeBatches(worth)
	w.judgeGroups(worth)
	w.judgeBalances(worth, inTransit)
	w.judgePurses()
	w.judgeDebtors()
	w.judgePromises()
	w.judgeLines()
	w.judgeBills()
	w.judgeDays()
	w.judgeReconciliation(worth, inTransit)
	w.judgeLeft()

	if output, err := w.program.command("verify").Output(); err != nil {
		w.verdict.add(verifies, "%v: %.600s", err, output)
	}
	w.judgeLog()
}

// lostDatabase is what the driver says when PostgreSQL is crashed or stopped under it.
var lostDatabase = regexp.MustCompile(`failed to connect|conn closed|unexpected EOF|connection reset by peer|broken pipe|SQLSTATE (57P0|08)`)

// judgeLog reads the cause of each answer with the status 500.
func (w *world) judgeLog() {
	for _, logged := range w.program.logged() {
		failed := strings.Contains(logged, `msg="request failed"`)
		switch {
		case failed && lostDatabase.MatchString(logged):
			w.tally.count("answers of 500 while the database was down")
		case failed || strings.Contains(logged, "panic"):
			w.verdict.add(answers, "%.600s", logged)
		}
	}
}

// judgeBatches wants what was approved done whole. A shared account may have run short meanwhile, so there the batch may
// instead show the books' refusal.
func (w *world) judgeBatches(worth map[string]int64) {
	for _, b := range w.model.batches {
		state := value[string](w, `select state from batches where id = $1`, b.id)
		refused := !b.funded && value[bool](w, `select failure like '%Nothing was posted%' from batches where id = $1`, b.id)
		w.tally.count("batches " + state)
		var right bool
		switch state {
		case "draft", "discarded":
			right = !b.approved || refused && !b.reversalApproved
		case "posted":
			right = b.approved && (!b.reversalApproved || refused)
		case "reversed":
			right = b.reversalApproved
		}
		if !right {
			w.verdict.add(kept, "batch %s is %q; approved: %t, its reversal: %t", b.id, state, b.approved, b.reversalApproved)
		}
		for account, fen := range b.gives {
			if state == "posted" {
				worth[account] += fen
				worth[b.house] -= fen
			}
		}
	}
}

func (w *world) judgeBalances(worth, inTransit map[string]int64) {
	accounts := rows[struct {
		Number, Kind, Bank    string
		Book, InTransit, Debt int64
	}](w, `
		select a.number, a.kind, b.number, book, in_transit, (select coalesce(sum(wanted), 0)::bigint from holds where account_id = a.id and reason = 'debt')
		from accounts a join bank_accounts b on b.id = a.bank_account_id`)
	debts := map[string]int64{}
	for _, a := range accounts {
		debts[a.Bank] += a.Debt
	}
	for range value[int](w, `select count(*) from transactions where kind = 'sync'`) {
		w.tally.count("balance syncs")
	}
	missing := maps.Clone(worth)
	for _, a := range accounts {
		has := a.Book - a.Debt
		switch {
		case a.Kind == "shortfall":
			has += debts[a.Bank] // it has advanced them
		case a.Kind == "prisoner" && a.Bank == otherPool:
			a.Number = transferred(a.Number)
		}
		if has != worth[a.Number] || a.InTransit != inTransit[a.Number] {
			w.verdict.add(balances, "%s has %s, and %s in transit; the model has %s and %s",
				a.Number, yuan(has), yuan(a.InTransit), yuan(worth[a.Number]), yuan(inTransit[a.Number]))
		}
		delete(missing, a.Number)
	}
	for number := range missing {
		w.verdict.add(kept, "account %s is gone", number)
	}
}

func (w *world) judgePromises() {
	for query, values := range w.model.promised {
		found := map[string]int{}
		for _, one := range collect(w, pgx.RowTo[string], string(query)) {
			found[one]++
		}
		for _, one := range values {
			if found[one] != 1 {
				w.verdict.add(kept, "%s is found %d times by: %s", one, found[one], query)
			}
		}
	}
}

// judgeLines wants each of the bank's movements stored once, not counting a line that a person has called its twin.
func (w *world) judgeLines() {
	surplus := map[line]int{}
	for _, stored := range rows[line](w, `
		select b.number, booked_on::text, amount, account, memo from statement_lines l join bank_accounts b on b.id = l.bank_account_id
		where l.status <> 'duplicate'`) {
		surplus[stored]++
		w.tally.count("statement lines")
	}
	for moved, count := range w.bank.lines() {
		surplus[moved] -= count
	}
	for moved, count := range surplus {
		if count > 0 {
			w.verdict.add(notTwice, "the books have %d too many of %v", count, moved)
		} else if count < 0 {
			w.verdict.add(credited, "the books lack %d of %v", -count, moved)
		}
	}
	for range value[int](w, `
		select count(*) from statement_lines l join suspense_credits c on c.line_id = l.id
		where status = 'assigned' and fingerprint <> '' and serial <> '' and review_id is null`) {
		w.tally.count("bare pulled lines that a file completed")
	}
	if refused := value[string](w, `select refusal::text from statement_files where state = 'refused'`); refused != "" {
		w.verdict.add(credited, "an honest statement was refused: %s", refused)
	}
}

// dayPrint sums up a day's entries and its sheet.
const dayPrint = `
	select concat_ws(' ', count(*), sum(abs(book)), (select md5(sheet) from closed_days where day = $1::text::date))
	from entries where day = $1::text::date and bank_account_id = (select id from bank_accounts where number = '` + pool + `')`

func (w *world) judgeDays() {
	for day, figures := range w.model.closed {
		if now := value[string](w, dayPrint, day); now != figures {
			w.verdict.add(closes, "%s was closed as %s, and is now %s", day, figures, now)
		}
	}
}

// judgeReconciliation works out each term of the equation by itself.
func (w *world) judgeReconciliation(worth, inTransit map[string]int64) {
	ledger, transit := map[string]int64{}, map[string]int64{}
	for account, fen := range worth {
		bank := w.model.bankOf(account)
		ledger[bank], transit[bank] = ledger[bank]+fen, transit[bank]-inTransit[account]
	}

	type equation struct {
		Number     string `json:"number"`
		Ledger     string `json:"general_ledger"`
		Bank       string `json:"bank_balance"`
		InTransit  string `json:"net_in_transit"`
		Difference string `json:"difference"`
	}
	var stated struct {
		BankAccounts []equation `json:"bank_accounts"`
	}
	output, _ := w.program.command("reconcile", "--json").Output() // its status is 1 while any discrepancy is open
	want := map[string]equation{}
	for bank, balance := range w.bank.balances() {
		want[bank] = equation{bank, yuan(ledger[bank]), yuan(balance), yuan(transit[bank]), yuan(0)}
		if ledger[bank] != balance+transit[bank] {
			w.verdict.add(agree, "the model and the bank do not come out even: %+v", want[bank])
		}
	}
	if err := json.Unmarshal(output, &stated); err != nil || len(stated.BankAccounts) != len(want) {
		w.verdict.add(agree, "reconcile printed %.300q", output)
	}
	for _, got := range stated.BankAccounts {
		if got != want[got.Number] {
			w.verdict.add(agree, "reconcile states %+v, and the model %+v", got, want[got.Number])
		}
	}
}
