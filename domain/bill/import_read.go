package bill

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// MaxImportRows is the most pieces that one file may list.
const MaxImportRows = 50_000

// ImportRow is a piece as the file lists it.
type ImportRow struct {
	Place phrase.Message
	Face  Face
	Range Range
	State State
}

// ImportSchema is the columns of a portal's export.
var ImportSchema = table.Schema{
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
	statusByName = map[string]Status{
		"已出票": Issued, "已承兑": Accepted, "已收票": Received, "已到期": Matured, "已终止": Terminated, "已结清": Settled,
	}
	circulationByName = map[string]Circulation{
		"待收票": AwaitingReceipt, "可流通": Negotiable, "已锁定": Locked, "不可转让": NotTransferable, "已质押": Pledged,
		"待赎回": AwaitingRedemption, "托收在途": InCollection, "追索中": InRecourse, "已结束": Ended,
	}
	riskByName = map[string]Risk{
		"非风险": NoRisk, "非风险票据": NoRisk, "正常": NoRisk, "挂失止付": ReportedLost, "公示催告": PublicNotice,
		"司法冻结": CourtFreeze, "争议": Disputed, "争议票据": Disputed, "除权判决": Annulled,
	}
	// EM00 and EM01 are the exchange's codes.
	forbidsTransfer = map[string]bool{
		"可再转让": false, "可转让": false, "可以转让": false, "是": false, "yes": false, "em00": false,
		"不得转让": true, "不可转让": true, "不可再转让": true, "否": true, "no": true, "em01": true,
	}
)

// ReadImport returns the pieces that a file lists. It
// refuses the whole file for one row that is inconsistent, or overlaps another.
// A row that is repeated exactly is returned each time.
func ReadImport(data []byte, options table.Options) ([]ImportRow, error) {
	list, err := table.Read(data, ImportSchema, options)
	if err != nil {
		return nil, err
	}
	if len(list.Rows) > MaxImportRows {
		return nil, fault.TooLarge("too_many_rows", "A file may list at most {0} bills.", MaxImportRows)
	}
	rows := make([]ImportRow, len(list.Rows))
	for i, row := range list.Rows {
		if rows[i], err = readImportRow(row); err != nil {
			return nil, err
		}
	}
	return rows, checkRowsAgree(rows)
}

func readImportRow(row table.Row) (ImportRow, error) {
	read := ImportRow{Place: row.Place()}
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

func readFace(row table.Row) (Face, error) {
	face := Face{Drawer: row.Text("drawer"), Payee: row.Text("payee"), Acceptor: row.Text("acceptor")}
	digits, err := row.ID("number")
	if err != nil {
		return face, err
	}
	if face.Number, err = ParseNumber(digits); err != nil {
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
		return face, errUnknownValue(row, "transfer")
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

func readRange(row table.Row, amount money.Amount) (units Range, splittable bool, err error) {
	stated, err := ParseRange(cmp.Or(row.Text("range"), "0"))
	if err != nil {
		return units, false, err
	}
	units, err = stated.Units(amount)
	return units, !stated.IsZero(), err
}

func readState(row table.Row, face Face) (State, error) {
	status, statusErr := readCode(row, "status", statusByName, Received)
	usual := Negotiable
	if status == Issued || status == Accepted {
		usual = AwaitingReceipt
	}
	circulation, circulationErr := readCode(row, "circulation", circulationByName, usual)
	risk, riskErr := readCode(row, "risk", riskByName, NoRisk)
	if err := cmp.Or(statusErr, circulationErr, riskErr); err != nil {
		return State{}, err
	}
	if circulation == Negotiable && face.NoTransfer {
		circulation = NotTransferable
	}
	state := Fresh(status, circulation)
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
	return "", errUnknownValue(row, key)
}

func errUnknownValue(row table.Row, key table.Key) error {
	return row.At(key, fault.Invalid("invalid_bill", "“{0}” is not a value that this column can have.", row.Text(key)))
}

// checkRowsAgree refuses rows of one bill that disagree or overlap.
func checkRowsAgree(rows []ImportRow) error {
	sorted := slices.Clone(rows)
	slices.SortStableFunc(sorted, func(a, b ImportRow) int {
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
