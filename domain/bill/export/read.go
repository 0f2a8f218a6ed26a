// Package export reads the list of bills that a bank's portal exports, and plans its import.
package export

import (
	"cmp"
	"slices"

	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/table"
)

// MaxRows is the most pieces that one file may list.
const MaxRows = 50_000

// Row is a piece as the file lists it.
type Row struct {
	Place phrase.Message
	Face  bill.Face
	Range bill.Range
	State bill.State
}

// Schema is the columns of an export.
var Schema = table.Schema{
	{Key: "number", Label: "Bill number", Identifies: true, Required: true, Names: []string{"票据（包）号", "票据包号", "票据号码", "电子票据号", "票据（包）号码", "电子票据号码", "票据号", "票号", "Bill number"}},
	{Key: "range", Label: "Range", Required: true, Names: []string{"子票区间", "票据区间", "子票据区间", "Range"}},
	{Key: "amount", Label: "Amount", Sum: true, Required: true, Names: []string{"票据（包）金额", "票面金额", "票据金额", "金额", "Amount"}},
	{Key: "issued", Label: "Issued on", Required: true, Names: []string{"出票日期", "出票日", "签发日", "签发日期", "Issued on"}},
	{Key: "matures", Label: "Matures on", Required: true, Names: []string{"汇票到期日", "到期日", "票面到期日期", "票据到期日", "到期日期", "Matures on"}},
	{Key: "drawer", Label: "Drawer", Required: true, Names: []string{"出票人全称", "出票人", "出票人名称", "Drawer"}},
	{Key: "payee", Label: "Payee", Required: true, Names: []string{"收款人全称", "收款人", "收款人名称", "Payee"}},
	{Key: "acceptor", Label: "Acceptor", Required: true, Names: []string{"承兑人全称", "承兑人", "承兑人名称", "承兑行", "Acceptor"}},
	{Key: "transfer", Label: "Can be transferred", Names: []string{"能否转让", "是否可转让", "Transferable"}},
	{Key: "status", Label: "Status", Names: []string{"票据状态", "Status"}},
	{Key: "circulation", Label: "Circulation", Names: []string{"流通标志", "流通状态", "Circulation"}},
	{Key: "risk", Label: "Risk flag", Names: []string{"风险状态", "票据风险状态", "风险标志", "Risk"}},
}

var (
	statuses = map[string]bill.Status{
		"已出票": bill.Issued, "已承兑": bill.Accepted, "已收票": bill.Received, "已到期": bill.Matured, "已终止": bill.Terminated, "已结清": bill.Settled,
	}
	circulations = map[string]bill.Circulation{
		"待收票": bill.AwaitingReceipt, "可流通": bill.Negotiable, "已锁定": bill.Locked, "不可转让": bill.NotTransferable, "已质押": bill.Pledged,
		"待赎回": bill.AwaitingRedemption, "托收在途": bill.InCollection, "追索中": bill.InRecourse, "已结束": bill.Ended,
	}
	risks = map[string]bill.Risk{
		"非风险": bill.NoRisk, "非风险票据": bill.NoRisk, "正常": bill.NoRisk, "挂失止付": bill.ReportedLost, "公示催告": bill.PublicNotice,
		"司法冻结": bill.CourtFreeze, "争议": bill.Disputed, "争议票据": bill.Disputed, "除权判决": bill.Annulled,
	}
	// EM00 and EM01 are the exchange's codes.
	forbidsTransfer = map[string]bool{
		"可再转让": false, "可转让": false, "可以转让": false, "是": false, "yes": false, "em00": false,
		"不得转让": true, "不可转让": true, "不可再转让": true, "否": true, "no": true, "em01": true,
	}
)

// Read returns the pieces that a file lists. It
// refuses the whole file for one row that is inconsistent, or overlaps another.
// A row that is repeated exactly is returned each time.
func Read(data []byte, options table.Options) ([]Row, error) {
	list, err := table.Read(data, Schema, options)
	if err != nil {
		return nil, err
	}
	if len(list.Rows) > MaxRows {
		return nil, fault.TooLarge("too_many_rows", "A file may list at most {0} bills.", MaxRows)
	}
	rows := make([]Row, len(list.Rows))
	for i, row := range list.Rows {
		if rows[i], err = readRow(row); err != nil {
			return nil, err
		}
	}
	return rows, checkTogether(rows)
}

func readRow(row table.Row) (Row, error) {
	read := Row{Place: row.Place()}
	var err error
	if read.Face, err = readFace(row); err != nil {
		return read, err
	}
	amount, err := row.Amount("amount")
	if err != nil {
		return read, err
	}
	if read.Range, read.Face.Splittable, err = readRange(row, amount); err != nil {
		return read, row.At("range", err)
	}
	read.State, err = readState(row, read.Face)
	return read, err
}

func readFace(row table.Row) (bill.Face, error) {
	face := bill.Face{Drawer: row.Text("drawer"), Payee: row.Text("payee"), Acceptor: row.Text("acceptor")}
	digits, err := row.ID("number")
	if err != nil {
		return face, err
	}
	if face.Number, err = bill.ParseNumber(digits); err != nil {
		return face, row.At("number", err)
	}
	face.Type = face.Number.Type()
	if face.IssuedOn, err = row.Day("issued"); err != nil {
		return face, err
	}
	if face.MaturesOn, err = row.Day("matures"); err != nil {
		return face, err
	}
	forbidden, known := forbidsTransfer[table.Fold(row.Text("transfer"))]
	if !known && !row.Blank("transfer") {
		return face, errUnknownWord(row, "transfer")
	}
	face.NoTransfer = forbidden
	if refusal, ok := fault.As(face.Check()); ok {
		key := table.Key(refusal.Field)
		if key == "matures_on" {
			key = "matures"
		}
		return face, row.At(key, refusal)
	}
	return face, nil
}

func readRange(row table.Row, amount money.Amount) (units bill.Range, splittable bool, err error) {
	stated, err := bill.ParseRange(cmp.Or(row.Text("range"), "0"))
	if err != nil {
		return units, false, err
	}
	units, err = stated.Units(amount)
	return units, !stated.IsZero(), err
}

func readState(row table.Row, face bill.Face) (bill.State, error) {
	status, statusErr := readCode(row, "status", statuses, bill.Received)
	usual := bill.Negotiable
	if status == bill.Issued || status == bill.Accepted {
		usual = bill.AwaitingReceipt
	}
	circulation, circulationErr := readCode(row, "circulation", circulations, usual)
	risk, riskErr := readCode(row, "risk", risks, bill.NoRisk)
	if err := cmp.Or(statusErr, circulationErr, riskErr); err != nil {
		return bill.State{}, err
	}
	if circulation == bill.Negotiable && face.NoTransfer {
		circulation = bill.NotTransferable
	}
	state := bill.Fresh(status, circulation)
	state.Risk = risk
	return state, nil
}

// readCode reads the exchange's code, its name, or the two together.
func readCode[Code ~string](row table.Row, key table.Key, names map[string]Code, blank Code) (Code, error) {
	if row.Blank(key) {
		return blank, nil
	}
	text := table.Fold(row.Text(key))
	for name, code := range names {
		if folded := table.Fold(string(code)); text == name || text == folded || text == folded+name || text == name+folded {
			return code, nil
		}
	}
	return "", errUnknownWord(row, key)
}

func errUnknownWord(row table.Row, key table.Key) error {
	return row.At(key, fault.Invalid("invalid_bill", "“{0}” is not a value that this column can have.", row.Text(key)))
}

// checkTogether refuses rows of one bill that disagree or overlap.
func checkTogether(rows []Row) error {
	sorted := slices.Clone(rows)
	slices.SortStableFunc(sorted, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Face.Number, b.Face.Number), cmp.Compare(a.Range.Start, b.Range.Start))
	})
	for i := 1; i < len(sorted); i++ {
		before, row := sorted[i-1], sorted[i]
		if before.Face.Number != row.Face.Number {
			continue
		}
		if err := before.Face.Agrees(row.Face); err != nil {
			return fault.At(row.Place, err)
		}
		if before.Range.Overlaps(row.Range) && (before.Range != row.Range || before.State != row.State) {
			return fault.Invalid("range_overlaps", "The range {0} overlaps {1}, which the file also lists ({2}).", row.Range, before.Range, before.Place).At(row.Place)
		}
	}
	return nil
}
