package payout

import (
	"slices"
	"time"

	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// WindowLines is the most lines that one pull returns.
const WindowLines = 50

// UsableLines reports whether a pull's lines may be imported.
func (t Task) UsableLines() bool {
	return t.State == Succeeded && len(t.Errors) == 0 && !t.Garbled && !t.Pull.Incomplete
}

// PullTrouble says why none of an ended pull's lines may be imported for the bank account
// with the number. It is zero if all of them may.
func (t Task) PullTrouble(number string) phrase.Message {
	switch other := t.Pull.Account; {
	case t.Pull.Collision:
		return phrase.Say("Farm cannot tell two lines apart, so none of its list was taken.")
	case len(t.Errors) > 0:
		return phrase.Say("Farm could not read the lines ({0}).", t.Cause())
	case t.Type != Pull || !t.UsableLines():
		return phrase.Say("Farm’s list of lines was incomplete or unreadable, so none of it was taken.")
	case other != "" && other != PlainNumber(number):
		return phrase.Say("Farm sent the lines of another account, {0}.", other)
	}
	return phrase.Message{}
}

// BalanceOf returns what an ended balance task read for the bank account with the number, unless it
// failed. The reading is dated to when it was ordered, the earliest that it can be from.
func (t Task) BalanceOf(number string, orderedAt time.Time) (reading statement.Reading, read bool) {
	if t.State != Succeeded || len(t.Errors) > 0 {
		return statement.Reading{}, false
	}
	reading = statement.Reading{At: orderedAt, Partial: t.Balance.Partial || t.Garbled}
	ours := slices.DeleteFunc(slices.Clone(t.Balance.Readings), func(r Reading) bool { return r.Account != PlainNumber(number) })
	if len(ours) == 1 {
		reading.Balance = ours[0].Balance
	}
	return reading, true
}
