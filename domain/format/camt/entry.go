package camt

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/format/xmlscan"
	"bursar/domain/money"
	"bursar/domain/statement"
)

// maxEntryFields bounds an entry's own elements, of which the standard has about 25.
const maxEntryFields = 100

// detail is one transaction of an entry.
type detail struct {
	statement.Line
	currency string // "" if it has no amount that can be read
}

// entry streams the details, since one batch may have as many as a file has lines.
func (r *reader) entry(d *draft, row int) error {
	entry := &xmlscan.Node{}
	var details []detail
	for element := range r.Children() {
		if element.Name != "NtryDtls" && element.Name != "TxDtls" {
			if len(entry.Children) < maxEntryFields {
				entry.Children = append(entry.Children, r.Tree(element))
			}
			continue
		}
		add := func(element xmlscan.Element) {
			row := r.Line()
			details = append(details, readDetail(r.Tree(element), entry, d.Account, row))
			r.Fail(statement.CheckCounts(0, r.lines+len(details)))
		}
		if element.Name == "TxDtls" { // version 01 has no NtryDtls around them
			add(element)
			continue
		}
		for element := range r.Children() {
			if element.Name == "TxDtls" {
				add(element)
			}
		}
	}
	if status := entry.Text("Sts", "Sts/Cd", "Sts/Prtry"); status != "" && !strings.EqualFold(status, "BOOK") {
		d.pending++
		return nil
	}
	whole, currency, err := readEntry(entry, row)
	if err != nil {
		return err
	}
	if d.entryCurrency = cmp.Or(d.entryCurrency, currency); currency != "" && currency != d.entryCurrency {
		return statement.MixedCurrencies(d.entryCurrency, currency)
	}
	lines := split(whole, currency, details)
	d.Lines, d.booked, r.lines = append(d.Lines, lines...), d.booked+1, r.lines+len(lines)
	return statement.CheckCounts(0, r.lines)
}

func readEntry(entry *xmlscan.Node, row int) (line statement.Line, currency string, err error) {
	line = statement.Line{
		Serial:   statement.UnlessFiller(entry.Text("AcctSvcrRef")),
		Memo:     entry.Text("AddtlNtryInf"),
		Reversal: isReversal(entry),
		Row:      row,
	}
	if line.Amount, currency, err = signedAmount(entry.Find("Amt"), entry.Text("CdtDbtInd")); err != nil {
		return line, "", err
	}
	booked := entry.Text("BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")
	if at, err := time.Parse(time.RFC3339, booked); err == nil {
		_, offset := at.Zone()
		line.UTCOffset = int32(offset) //nolint:gosec // under a day
	}
	line.BookedOn, line.Time, err = moment(booked)
	return line, currency, err
}

func isReversal(entry *xmlscan.Node) bool {
	return entry.Text("RvslInd") == "true" || entry.Text("RvslInd") == "1"
}

// split gives a line for each detail if they sum to the entry. Otherwise the
// entry stays whole, and takes no one detail's name or memo for that of all.
func split(whole statement.Line, currency string, details []detail) []statement.Line {
	var sum money.Amount
	for _, detail := range details {
		sum += detail.Amount
	}
	if len(details) == 1 {
		details[0].Amount, details[0].Row = whole.Amount, whole.Row
		details[0].Serial = cmp.Or(whole.Serial, details[0].Serial)
	} else if len(details) == 0 || sum != whole.Amount || slices.ContainsFunc(details, func(d detail) bool { return d.currency != currency }) {
		return []statement.Line{whole}
	}
	lines := make([]statement.Line, len(details))
	for at, detail := range details {
		line := detail.Line
		line.BookedOn, line.Time, line.UTCOffset = whole.BookedOn, whole.Time, whole.UTCOffset
		line.Reversal = line.Reversal || whole.Reversal
		line.Memo = statement.JoinMemo(line.Memo, whole.Memo)
		if len(details) > 1 && whole.Serial != "" && (line.Serial == "" || line.Serial == whole.Serial) {
			line.Serial = whole.Serial + "/" + strconv.Itoa(at+1)
		}
		lines[at] = line
	}
	return lines
}

func readDetail(node, entry *xmlscan.Node, ourAccount string, row int) (d detail) {
	direction := cmp.Or(node.Text("CdtDbtInd"), entry.Text("CdtDbtInd"))
	for _, path := range []string{"Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt", "AmtDtls/CntrValAmt/Amt"} {
		written, booked := node.Find(path), entry.Find("Amt")
		if written != nil && booked != nil && written.Attr("Ccy") == booked.Attr("Ccy") {
			d.Amount, d.currency, _ = signedAmount(written, direction) // one that cannot be read leaves the entry whole
			break
		}
	}
	d.Row = row
	d.Serial = statement.UnlessFiller(node.Text("Refs/AcctSvcrRef"))
	d.Reference = cmp.Or(statement.UnlessFiller(node.Text("Refs/EndToEndId")), statement.UnlessFiller(node.Text("Refs/InstrId")))
	d.Reversal = node.Find("RtrInf") != nil
	var memo []string
	for _, path := range []string{"RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Strd/AddtlRmtInf", "RtrInf/AddtlInf", "AddtlTxInf"} {
		memo = append(memo, node.Texts(path)...)
	}
	d.Memo = statement.JoinMemo(memo...)

	parties := node.Find("RltdPties")
	other, ours := readParty(parties, "Dbtr"), readParty(parties, "Cdtr")
	if direction == "DBIT" {
		other, ours = ours, other
	}
	// A reversal keeps the roles of the payment that it undoes, at most banks.
	undoes := d.Reversal || isReversal(entry)
	if undoes && ours != (party{}) && !ours.holds(ourAccount) && (other.holds(ourAccount) || other.account == "") {
		other, ours = ours, other
	}
	d.Name, d.Account = other.name, other.account
	if direction == "CRDT" && !undoes && !ours.holds(ourAccount) {
		d.SubAccount = ours.account
	}
	return d
}

type party struct{ name, account string }

func readParty(parties *xmlscan.Node, role string) party {
	return party{
		name:    cmp.Or(parties.Find(role).Text("Nm", "Pty/Nm", "Agt/FinInstnId/Nm"), parties.Find("Ultmt"+role).Text("Nm", "Pty/Nm")),
		account: accountNumber(parties.Find(role + "Acct")),
	}
}

// holds allows for one number being the IBAN of the other.
func (p party) holds(account string) bool {
	return p.account != "" && account != "" && (strings.HasSuffix(p.account, account) || strings.HasSuffix(account, p.account))
}

var amountSpelling = regexp.MustCompile(`^\+?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})$`)

func signedAmount(node *xmlscan.Node, direction string) (amount money.Amount, currency string, err error) {
	text := node.Text("")
	if !amountSpelling.MatchString(text) {
		return 0, "", fault.Invalid("invalid_amount", "“{0}” is not an amount.", charset.Excerpt(text))
	}
	if amount, err = money.FromDecimal(decimal.RequireFromString("0" + strings.Trim(text, "+"))); err != nil {
		return 0, "", err
	}
	switch direction {
	case "CRDT":
		return amount, node.Attr("Ccy"), nil
	case "DBIT":
		return -amount, node.Attr("Ccy"), nil
	}
	return 0, "", statement.UnknownDirection(direction)
}

// moment reads an ISO date or date and time. The day is the one written. A time
// in UTC is dropped, as it is not the bank's clock, and so is a bare midnight.
func moment(text string) (calendar.Day, statement.TimeOfDay, error) {
	date, clock := text[:min(len(text), len(time.DateOnly))], text[min(len(text), len(time.DateOnly+"T")):]
	day, err := calendar.Parse(date)
	if err != nil || len(clock) < len(time.TimeOnly) || strings.HasSuffix(clock, "Z") || strings.HasSuffix(clock, "+00:00") {
		return day, statement.TimeOfDay{}, err
	}
	var since time.Duration
	if at, err := time.Parse(time.TimeOnly, clock[:len(time.TimeOnly)]); err == nil {
		since = at.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC))
	}
	if since == 0 {
		return day, statement.TimeOfDay{}, nil
	}
	return day, statement.TimeOfDay{SinceMidnight: since, Precision: time.Second}, nil
}
