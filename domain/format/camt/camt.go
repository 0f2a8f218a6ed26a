// Package camt reads ISO 20022 camt.053 statements. Versions 02 to 10 differ in
// a few paths, all of which are tried, so the version is not looked at.
package camt

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/format/xmlscan"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

var message = regexp.MustCompile(`<(\w+:)?BkToCstmr\w+[\s>/]`)

// Is reports whether UTF-8 text starts like a camt message.
func Is(text []byte) bool {
	start := bytes.TrimSpace(text[:min(len(text), 64<<10)])
	return bytes.HasPrefix(start, []byte("<")) && message.Match(start)
}

type reader struct {
	*xmlscan.Scanner
	statements []statement.Statement
	lines      int
	message    page // what the message's header says of its pages
}

// Read returns the booked entries of each statement, in the file's order.
func Read(text []byte) ([]statement.Statement, error) {
	if err := statement.CheckCounts(0, bytes.Count(text, []byte("<Ntry>"))); err != nil {
		return nil, err
	}
	r := reader{Scanner: xmlscan.New(bytes.NewReader(text))}
	r.search()
	if r.Err() == nil && len(r.statements) == 0 {
		return nil, fault.Invalid("unknown_format", "This camt file holds no statement. Ask the bank for camt.053, not a report (052) or a notification (054).")
	}
	return r.statements, r.Err()
}

// search looks through any envelope that the statements may come in.
func (r *reader) search() {
	for element := range r.Children() {
		switch element.Name {
		case "Stmt":
			r.statement()
		case "GrpHdr":
			r.message = pageOf(r.Tree(element).Find("MsgPgntn"))
		default:
			r.search()
		}
	}
}

// draft is a statement that is being read.
type draft struct {
	statement.Statement
	balances        map[string][]balance // by type
	summary         *xmlscan.Node
	entryCurrency   string
	booked, pending int // entries, a batch being one
}

type balance struct {
	amount   money.Amount
	currency string
	interim  bool
	at       string // its date, or date and time
}

func (r *reader) statement() {
	d := draft{balances: map[string][]balance{}}
	d.LaterPage, d.MorePages = r.message.later, r.message.more
	for element := range r.Children() {
		line := r.Line()
		var err error
		switch element.Name {
		case "Acct":
			account := r.Tree(element)
			d.Account, d.Currency = accountNumber(account), account.Text("Ccy")
		case "FrToDt":
			d.setPeriod(r.Tree(element))
		case "StmtPgntn":
			own := pageOf(r.Tree(element))
			d.LaterPage, d.MorePages = own.later, own.more
		case "Bal":
			err = d.addBalance(r.Tree(element))
		case "TxsSummry":
			d.summary = r.Tree(element)
		case "Ntry":
			err = r.entry(&d, line)
		}
		r.Fail(fault.At(phrase.Say("Line {0}", line), err))
	}
	d.finish()
	r.statements = append(r.statements, d.Statement)
	r.Fail(statement.CheckCounts(len(r.statements), r.lines))
}

func accountNumber(account *xmlscan.Node) string {
	return strings.ReplaceAll(account.Text("Id/IBAN", "Id/Othr/Id", "Id/BBAN", "Id/PrtryAcct/Id"), " ", "")
}

func (d *draft) addBalance(node *xmlscan.Node) error {
	switch kind := node.Text("Tp/CdOrPrtry/Cd", "Tp/CdOrPrtry/Prtry", "Tp/Cd"); kind {
	case "OPBD", "PRCD", "CLBD", "ITBD":
		amount, currency, err := signedAmount(node.Find("Amt"), node.Text("CdtDbtInd"))
		d.balances[kind] = append(d.balances[kind], balance{amount, currency, kind == "ITBD", node.Text("Dt/Dt", "Dt/DtTm")})
		return err
	}
	return nil
}

func (d *draft) finish() {
	opening, closing, interim := d.balances["OPBD"], d.balances["CLBD"], d.balances["ITBD"]
	if len(opening) == 0 {
		opening = d.balances["PRCD"]
	}
	// The pages of a long statement meet at interim balances.
	if len(opening) == 0 && len(interim) > 0 && len(interim)+len(closing) > 1 {
		opening, interim = interim[:1], interim[1:]
	}
	if len(closing) == 0 {
		closing = interim
	}
	currencies := []string{d.entryCurrency, d.Currency}
	if len(opening) > 0 {
		d.Opening, currencies = &opening[0].amount, append(currencies, opening[0].currency)
		d.openWith(opening[0])
	}
	if last := len(closing) - 1; last >= 0 {
		d.Closing, currencies = &closing[last].amount, append(currencies, closing[last].currency)
		d.closeWith(closing[last])
	}
	d.Currency = cmp.Or(currencies...)
	for _, currency := range currencies {
		if currency != "" && currency != d.Currency {
			d.WarnCurrency(currency)
			break
		}
	}
	stated, err := strconv.Atoi(d.summary.Text("TtlNtries/NbOfNtries"))
	if err == nil && stated != d.booked && stated != d.booked+d.pending {
		d.WarnCount(stated, d.booked)
	}
	d.WarnNotBooked(d.pending)
}
