package day

import (
	"crypto/ed25519"
	"slices"
	"time"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// Carried is a discrepancy that was still open when a day was closed.
type Carried struct {
	ID      discrepancy.ID   `json:"id"`
	Kind    discrepancy.Kind `json:"kind"`
	Summary phrase.Message   `json:"summary"`
	Amount  money.Amount     `json:"amount"`
	Since   calendar.Day     `json:"since"`
	Owner   string           `json:"owner"`
}

// OwnedBy names its owner.
func (c Carried) OwnedBy() phrase.Message {
	if c.Owner == "" {
		return phrase.Say("No owner")
	}
	return phrase.Literal(access.Actor{Ref: c.Owner}.Name())
}

// Standing is how the books stood against the bank when the close was asked for. The Banks of a
// month or year are as at its last day.
type Standing struct {
	Banks    []Bank           `json:"banks"`
	Carried  []Carried        `json:"carried"`
	Warnings []phrase.Message `json:"warnings"`
	// Unreviewed and Transit are missing from sheets that were signed before they were kept.
	Unreviewed []UnreviewedAct `json:"alone,omitempty"`
	Transit    []Transit       `json:"transit,omitempty"`
}

// On returns what belongs on the sheet of one day of a run. The last has it all, and an
// earlier one the discrepancies that had been found by its end. Each has its own unreviewed acts.
func (s Standing) On(day, through calendar.Day) Standing {
	s.Unreviewed = slices.DeleteFunc(slices.Clone(s.Unreviewed), func(d UnreviewedAct) bool { return d.Day != day })
	if day == through {
		return s
	}
	return Standing{Unreviewed: s.Unreviewed, Carried: slices.DeleteFunc(slices.Clone(s.Carried), func(c Carried) bool { return c.Since > day })}
}

// Sheet is a closed day. All that is printed of it is here, so it reprints the same.
type Sheet struct {
	Figures
	Standing
	// Through is the last of the days that were closed together with it.
	Through  calendar.Day `json:"through"`
	Note     string       `json:"note"`
	Maker    string       `json:"maker"`
	MadeAt   time.Time    `json:"made_at"`
	Reviewer string       `json:"reviewer"`
	ClosedAt time.Time    `json:"closed_at"`
	// CashApart is false where the bank's head still included the cash on hand.
	CashApart bool `json:"cash_apart,omitempty"`
	// Previous is the hash of the day before's sheet.
	Previous []byte `json:"previous"`
}

// SignedSheet is a sheet as it is stored.
type SignedSheet struct {
	Sheet
	Signed
}

func placeOfDay(institution access.InstitutionID, day calendar.Day) seal.Content {
	return seal.Of("day-sheet/1").Int(int64(institution)).Text(day.String())
}

// Sign fixes the sheet.
func (s Sheet) Sign(institution access.InstitutionID, key ed25519.PrivateKey) (SignedSheet, error) {
	signed, err := sign(placeOfDay(institution, s.Day), s, key)
	return SignedSheet{Sheet: s, Signed: signed}, err
}

// ReadSheet returns a stored sheet, and checks its signature.
func ReadSheet(institution access.InstitutionID, day calendar.Day, text string, signature []byte, key ed25519.PublicKey) SignedSheet {
	sheet, signed := read[Sheet](placeOfDay(institution, day), text, signature, key)
	sheet.Day = day
	return SignedSheet{Sheet: sheet, Signed: signed}
}
