package bill

import (
	"cmp"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/phrase"
)

// Currency is the only currency in which bills are drawn.
const Currency = "CNY"

const (
	maxTenorMonths = 6
	maxNameLength  = 120
	maxCodeLength  = 64
	// MaxTextLength is the length of the longest memo or reason.
	MaxTextLength = 200
)

// The keys of records.
type (
	// ID names a bill's face.
	ID int64
	// HolderID names a holder.
	HolderID int64
	// PieceID names a piece.
	PieceID int64
)

// Face is what is printed on a bill, and is the same on all its pieces.
type Face struct {
	Number     Number       `json:"number,omitempty"`
	Type       Type         `json:"type"`
	Drawer     string       `json:"drawer"`
	Payee      string       `json:"payee"`
	Acceptor   string       `json:"acceptor"`
	IssuedOn   calendar.Day `json:"issued_on"`
	MaturesOn  calendar.Day `json:"matures_on"`
	Splittable bool         `json:"splittable"`
	NoTransfer bool         `json:"no_transfer"`
}

// Registered is a face as it is stored, with its latest risk flag.
type Registered struct {
	ID   ID
	Risk Risk
	// Cleared means that it had a flag, and has none now.
	Cleared bool
	Face
}

// Piece returns a new piece of the bill, with nothing locked.
func (b Registered) Piece(holder HolderID, side Side, units Range, state State) Piece {
	if b.Risk.Outweighs(state.Risk) {
		state.Risk = b.Risk
	}
	return Piece{Bill: b.ID, Holder: holder, Side: side, Range: units, Available: units.Amount(), State: state, Face: b.Face}
}

// Check refuses a face that no bill can have. It does not look at the number,
// which a bill lacks until it is issued.
func (f Face) Check() error {
	switch {
	case f.Type.Label() == "":
		return fault.Invalid("invalid_bill", "Choose a type of bill.").On("type")
	case f.IssuedOn == 0 || f.MaturesOn <= f.IssuedOn:
		return fault.Invalid("invalid_bill", "A bill must mature after the day of its issue.").On("matures_on")
	case f.MaturesOn > f.IssuedOn.AddMonths(f.tenorMonths()):
		return fault.Invalid("invalid_bill", "A bill issued on {0} must mature by {1}.", f.IssuedOn, f.IssuedOn.AddMonths(f.tenorMonths())).On("matures_on")
	}
	return cmp.Or(
		fault.RequireText("drawer", f.Drawer, maxNameLength),
		fault.RequireText("payee", f.Payee, maxNameLength),
		fault.RequireText("acceptor", f.Acceptor, maxNameLength),
	)
}

// tenorMonths allows the year that bills of the older system could run.
func (f Face) tenorMonths() int {
	if f.Number != "" && f.Number[0] <= '2' {
		return 12
	}
	return maxTenorMonths
}

// Agrees refuses another account of the same bill that differs from this one.
// The mark against transfer is left out: an endorser can add it to one piece.
func (f Face) Agrees(other Face) error {
	var differs phrase.Text
	switch {
	case f.IssuedOn != other.IssuedOn:
		differs = "Issued on"
	case f.MaturesOn != other.MaturesOn:
		differs = "Matures on"
	case f.Splittable != other.Splittable:
		differs = "Can be split"
	case !SameName(f.Drawer, other.Drawer):
		differs = "Drawer"
	case !SameName(f.Payee, other.Payee):
		differs = "Payee"
	case !SameName(f.Acceptor, other.Acceptor):
		differs = "Acceptor"
	default:
		return nil
	}
	return fault.Invalid("face_differs", "Bill {0} is already known, and this differs: {1}.", f.Number, differs)
}

// SameName reports whether two names are one company's.
func SameName(a, b string) bool { return charset.Fold(a) == charset.Fold(b) }

// Endorsement is an entry on the back of a bill. It is written once signed, and
// belongs to every piece within its range.
type Endorsement struct {
	Kind       Kind         `json:"kind"`
	From       string       `json:"from"`
	To         string       `json:"to"`
	On         calendar.Day `json:"on"`
	NoTransfer bool         `json:"no_transfer,omitempty"`
}

// Check refuses an entry, sent by the exchange, that cannot be on a back.
func (e Endorsement) Check() error {
	if !e.Kind.Flow().OnBack || e.On == 0 {
		return fault.Invalid("invalid_bill", "An entry on the back of the bill lacks its kind or its day.")
	}
	return cmp.Or(fault.RequireText("from", e.From, maxNameLength), fault.RequireText("to", e.To, maxNameLength))
}

// Pledgee returns who holds a piece with this back as security, if the back says.
func Pledgee(back []Endorsement) (name string) {
	for _, entry := range back {
		if entry.Kind == Pledge {
			name = entry.To
		} else if entry.Kind == Release {
			name = ""
		}
	}
	return name
}

// CheckIssued refuses a bill that staff say was issued on a day still to come.
func (f Face) CheckIssued(today calendar.Day) error {
	if f.IssuedOn > today {
		return fault.Invalid("invalid_bill", "The day of issue, {0}, has not come yet.", f.IssuedOn).On("issued_on")
	}
	return nil
}

// Dated returns a new bill's face with the day of issue that its number states,
// which may be later than the application's.
func (f Face) Dated(today calendar.Day) (Face, error) {
	stated, err := time.Parse("20060102", string(f.Number[13:21]))
	f.IssuedOn = calendar.Date(stated.Date())
	if err != nil || f.CheckIssued(today) != nil || f.Check() != nil {
		return f, fault.Invalid("invalid_bill_number", "The date within the number {0} cannot be this bill’s day of issue.", f.Number).On("number")
	}
	return f, nil
}
