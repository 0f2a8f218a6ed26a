package accuracy

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Format is how a statement is written. It is also the file's extension.
type Format string

// The formats.
const (
	CSV   Format = "csv"
	Camt  Format = "xml"
	MT940 Format = "sta"
)

// Bytes writes the file. No text of a story has a character that needs escaping.
func (s Statement) Bytes() []byte {
	var file bytes.Buffer
	switch s.Format {
	case CSV:
		s.writeCSV(&file)
	case Camt:
		s.writeCamt(&file)
	case MT940:
		s.writeMT940(&file)
	}
	return file.Bytes()
}

func (s Statement) closing() Fen { return s.Lines[len(s.Lines)-1].Balance }

func (s Statement) lastSecond() time.Time { return s.Until.Add(-time.Second) }

func (s Statement) writeCSV(file *bytes.Buffer) {
	file.WriteString("账号,交易时间,借方发生额（支取）,贷方发生额（收入）,余额,币种,对方户名,对方账号,记账日期,摘要,备注,账户明细编号-交易流水号,子账号,客户参考号\r\n")
	for _, l := range s.Lines {
		file.WriteString(strings.Join([]string{
			BankAccount, l.At.Format("20060102 15:04:05"), orNothing(l.Amount < 0, (-l.Amount).String()), orNothing(l.Amount > 0, l.Amount.String()),
			l.Balance.String(), "人民币元", l.Name, l.Account, l.At.Format("20060102"), l.Summary, l.text(), l.Serial, l.SubAccount, l.Reference,
		}, ",") + "\r\n")
	}
}

// element nests a text in the elements of a path, and is empty if the text is.
func element(path, text string) string {
	if text == "" {
		return ""
	}
	name, rest, nested := strings.Cut(path, "/")
	if nested {
		text = element(rest, text)
	}
	return "<" + name + ">" + text + "</" + name + ">"
}

func camtAmount(amount Fen) string {
	if amount < 0 {
		return fmt.Sprintf(`<Amt Ccy="CNY">%s</Amt><CdtDbtInd>DBIT</CdtDbtInd>`, -amount)
	}
	return fmt.Sprintf(`<Amt Ccy="CNY">%s</Amt><CdtDbtInd>CRDT</CdtDbtInd>`, amount)
}

func (s Statement) writeCamt(file *bytes.Buffer) {
	balance := func(code string, amount Fen, day time.Time) string {
		return element("Bal", element("Tp/CdOrPrtry/Cd", code)+camtAmount(amount)+element("Dt/Dt", day.Format(time.DateOnly)))
	}
	id := s.From.Format("S20060102")
	fmt.Fprintln(file, `<?xml version="1.0" encoding="UTF-8"?>`)
	fmt.Fprintln(file, `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt>`,
		element("GrpHdr", element("MsgId", id)+element("CreDtTm", s.Until.Format(time.RFC3339))), "<Stmt>", element("Id", id),
		element("FrToDt", element("FrDtTm", s.From.Format(time.RFC3339))+element("ToDtTm", s.lastSecond().Format(time.RFC3339))),
		element("Acct", element("Id/Othr/Id", BankAccount)+element("Ccy", "CNY")),
		balance("OPBD", s.Opening, s.From), balance("CLBD", s.closing(), s.lastSecond()))
	for _, l := range s.Lines {
		role := "Dbtr"
		if l.Amount < 0 {
			role = "Cdtr"
		}
		parties := element(role+"/Nm", l.Name) + element(role+"Acct/Id/Othr/Id", l.Account) + element("CdtrAcct/Id/Othr/Id", l.SubAccount)
		details := element("Refs/EndToEndId", l.Reference) + element("RltdPties", parties) + element("RmtInf/Ustrd", l.text())
		fmt.Fprintln(file, element("Ntry", camtAmount(l.Amount)+element("Sts", "BOOK")+element("BookgDt/DtTm", l.At.Format(time.RFC3339))+
			element("AcctSvcrRef", l.Serial)+element("NtryDtls/TxDtls", details)+element("AddtlNtryInf", l.Summary)))
	}
	fmt.Fprintln(file, "</Stmt></BkToCstmrStmt></Document>")
}

// writeMT940 numbers the parts of field 86, which keeps the bank's word apart from the sender's.
func (s Statement) writeMT940(file *bytes.Buffer) {
	const day = "060102"
	comma := func(amount Fen) string { return strings.Replace(amount.String(), ".", ",", 1) }
	part := func(code, text string) string { return orNothing(text != "", "\r\n?"+code+text) }
	fmt.Fprintf(file, ":20:S%s\r\n:25:%s\r\n:28C:%d/1\r\n:60F:C%[1]sCNY%[4]s\r\n", s.From.Format(day), BankAccount, dayOf(s.From)+1, comma(s.Opening))
	for _, l := range s.Lines {
		amount := "C" + comma(l.Amount)
		if l.Amount < 0 {
			amount = "D" + comma(-l.Amount)
		}
		fmt.Fprintf(file, ":61:%s%s%sNTRF%s//%s\r\n:86:020?00%s%s\r\n", l.At.Format(day), l.At.Format("0102"), amount, cmp.Or(l.Reference, "NONREF"), l.Serial,
			l.Summary, part("20", l.text())+part("31", l.Account)+part("32", l.Name))
	}
	fmt.Fprintf(file, ":62F:C%sCNY%s\r\n-\r\n", s.lastSecond().Format(day), comma(s.closing()))
}

// Bytes writes the bank's result file.
func (r Result) Bytes() []byte {
	file := bytes.NewBufferString("客户参考号,收款账号,金额,交易状态\r\n")
	for _, p := range r.File.Payouts {
		fmt.Fprintf(file, "%s,%s,%s,%s\r\n", p.Reference(), p.Payee.Account, p.Amount, cmp.Or(orNothing(p.SaidFailed, "失败"), "成功"))
	}
	return file.Bytes()
}
