package match

import (
	"cmp"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// Limits on a list of payers.
const (
	MaxPayerRows  = 50_000
	MaxPayerBytes = 32 << 20
)

const (
	prisonerKey     table.Key = "number"
	prisonerNameKey table.Key = "name"
	payerKey        table.Key = "payer"
	payerAccountKey table.Key = "payer_account"
	relationKey     table.Key = "relation"
	identityKey     table.Key = "identity"
	subAccountKey   table.Key = "sub_account"
)

// PayerSchema is the columns of a list of payers and sub-accounts.
var PayerSchema = table.Schema{
	{Key: prisonerKey, Label: "Prisoner number", Required: true, Identifies: true, Names: []string{"Prisoner number", "人员编号", "罪犯编号", "服刑人员编号", "囚号", "编号"}},
	{Key: prisonerNameKey, Label: "Name", Identifies: true, Names: []string{"罪犯姓名", "服刑人员姓名", "Prisoner’s name", "姓名", "Name"}},
	{Key: payerKey, Label: "Payer’s name", Identifies: true, Names: []string{
		"Payer’s name", "汇款人姓名", "汇款人", "付款人姓名", "付款人", "付款人户名", "存款人姓名", "存款人", "亲属姓名", "家属姓名", "Payer",
	}},
	{Key: payerAccountKey, Label: "Payer’s account", Names: []string{
		"Payer’s account", "汇款人账号", "汇款账号", "付款人账号", "付款账号", "存款人账号", "银行账号", "银行卡号", "卡号",
	}},
	{Key: relationKey, Label: "Relation to the prisoner", Names: []string{
		"Relation to the prisoner", "与服刑人员的关系", "与服刑人员关系", "与罪犯关系", "与本人关系", "亲属关系", "关系", "称谓", "Relation", "Relationship",
	}},
	{Key: identityKey, Label: "Identity number", Names: []string{
		"Identity number", "汇款人身份证号", "亲属身份证号", "家属身份证号", "身份证号", "身份证号码", "公民身份号码", "证件号码", "证件号", "身份证", "ID number",
	}},
	{Key: subAccountKey, Label: "Bank sub-account", Identifies: true, Names: []string{"Bank sub-account", "银行子账号", "银行子账户", "子账户", "子账号", "虚拟账号", "Sub-account"}},
}

// ReadPayers reads a file, and returns nothing that has a whole identity number, in whichever column it stood.
// A row that cannot be read is bad, and does not stop the rest.
func ReadPayers(data []byte, options table.Options) (rows PayerRows, _ table.Report, _ error) {
	if len(data) > MaxPayerBytes {
		return nil, table.Report{}, fault.TooLarge("file_too_large", "The file is larger than {0} MB.", MaxPayerBytes>>20)
	}
	list, err := table.Read(data, PayerSchema, options)
	if refusal, refused := fault.As(err); refused {
		hidden := *refusal
		hidden.Message = hideInMessage(refusal.Message)
		return nil, table.Report{}, &hidden
	} else if err != nil {
		return nil, table.Report{}, err
	}
	if len(list.Rows) > MaxPayerRows {
		return nil, table.Report{}, fault.TooLarge("too_many_rows", "A list of payers has at most {0} rows.", MaxPayerRows)
	}
	for _, row := range list.Rows {
		if row.Text(payerKey)+row.Text(payerAccountKey)+row.Text(relationKey)+row.Text(identityKey)+row.Text(subAccountKey) == "" {
			list.Pass(row, "Rows with no payer or sub-account")
			continue
		}
		rows = append(rows, readPayerRow(row, len(rows)+1))
	}
	if len(rows) == 0 {
		return nil, table.Report{}, fault.Invalid("empty_list", "No row has a payer or a sub-account. Head the columns as the template does.")
	}
	return rows, hideInReport(list.Report()), nil
}

func readPayerRow(row table.Row, no int) PayerRow {
	c := payerCells{Row: row}
	listed := PayerRow{
		No: no, Place: hideInMessage(row.Place()), Prisoner: c.number(prisonerKey), PrisonerName: c.words(prisonerNameKey),
		Name: c.words(payerKey), Relation: c.words(relationKey), Identity: c.identity(),
		Number: c.payerAccount(), SubAccount: statement.PlainAccount(c.number(subAccountKey)),
	}
	if listed.Prisoner == "" {
		c.fail(prisonerKey, fault.Invalid("blank_cell", "The cell is empty."))
	}
	if listed.Name == "" && (listed.Number+listed.Relation+listed.Identity != "" || listed.SubAccount == "") {
		c.err = cmp.Or(c.err, error(fault.Invalid("blank_cell", "The payer’s name is missing.")))
	}
	if refusal, refused := fault.As(c.err); refused {
		listed.Unreadable = hideInMessage(refusal.Message)
	}
	return listed
}

// payerCells reads a row, and keeps the first thing that is wrong with it. A cell that is wrong reads as empty.
type payerCells struct {
	table.Row
	err error
}

func (c *payerCells) fail(key table.Key, err error) { c.err = cmp.Or(c.err, c.At(key, err)) }

var (
	errStrayIdentity = fault.Invalid("stray_identity", "This looks like an identity number, which belongs only in its own column.")
	errOldIdentity   = fault.Invalid("stray_identity", "This may be a 15-digit identity number. Move it to its own column or, if it is an account, write “account” before it.")
	errRoundedNumber = fault.Invalid("rounded_number", "The spreadsheet has rounded this number. Format the column as text, and type it again.")
)

func (c *payerCells) checked(key table.Key, text string, limit int, stray bool) string {
	err := fault.CheckText("", text, limit)
	if own := statement.PlainAccount(c.Text(identityKey)); stray || len(own) > IdentityEnd && strings.Contains(statement.PlainAccount(text), own) {
		err = errStrayIdentity
	}
	if c.fail(key, err); err != nil {
		return ""
	}
	return text
}

func (c *payerCells) words(key table.Key) string {
	return c.checked(key, c.Text(key), ledger.MaxNameLength, longNumber.MatchString(c.Text(key)))
}

func (c *payerCells) number(key table.Key) string {
	number := c.id(key)
	plain := statement.PlainAccount(number)
	stray := holdsResidentNumber(c.Text(key)) || holdsResidentNumber(plain)
	// The shape alone also catches one that is mistyped. A bank may number its sub-accounts by date, so they are spared.
	switch key {
	case prisonerKey:
		stray = residentNumber.MatchString(plain)
	case payerAccountKey:
		stray = stray || shapedAsResidentNumber(plain)
	}
	return c.checked(key, number, ledger.MaxNumberLength, stray)
}

// payerAccount asks about a number that only a person can tell from an old identity number.
func (c *payerCells) payerAccount() string {
	number, certain := certainAccount(statement.PlainAccount(c.number(payerAccountKey)), c.Text(payerAccountKey))
	if !certain {
		c.fail(payerAccountKey, errOldIdentity)
	}
	return number
}

// id has a refusal of its own, since the reader's would quote the number.
func (c *payerCells) id(key table.Key) string {
	id, err := c.ID(key)
	if err != nil {
		c.fail(key, errRoundedNumber)
		return ""
	}
	return id
}

func (c *payerCells) identity() string {
	masked := MaskIdentity(c.id(identityKey))
	if err := fault.CheckText("", masked, ledger.MaxNumberLength); err != nil {
		c.fail(identityKey, err)
		return ""
	}
	return masked
}

// hideInReport also drops the headings to choose from, since the file is never read again.
func hideInReport(report table.Report) table.Report {
	report.Headings, report.Choosable = nil, nil
	for i, column := range report.Columns {
		report.Columns[i].Heading = HideNumbers(column.Heading)
	}
	for i, sheet := range report.Sheets {
		report.Sheets[i].Name = HideNumbers(sheet.Name)
	}
	for i, note := range report.Notes {
		report.Notes[i] = hideInMessage(note)
	}
	for _, passed := range report.Passed {
		for i, place := range passed.Places {
			passed.Places[i] = hideInMessage(place)
		}
	}
	return report
}
