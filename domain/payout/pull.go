package payout

import (
	"slices"
	"time"

	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// WindowLines is the most lines that one pull returns.
const WindowLines = 50

// MaxPages bounds the paging that follows one gap.
const MaxPages = 20

// UsableLines reports whether a pull's lines may be imported.
func (t Task) UsableLines() bool {
	return t.State == Succeeded && len(t.Errors) == 0 && !t.Garbled && !t.Pull.Incomplete
}

// PullTrouble says why none of an ended pull's lines may be imported for the bank account
// with the number. It is zero if all of them may.
func (t Task) PullTrouble(number string) phrase.Message {
	switch other := t.Pull.Account; {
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

// reachedEnd reports whether the pull saw the account's oldest line. A daily pull
// never knows: it stops at the start of the day.
func reachedEnd(order Order, result PullResult) bool {
	deep := order.Recovery || order.Paging != nil
	// Farm's list of reasons is open, so one that we do not know may have cut it short.
	cutShort := !slices.Contains([]string{"", "no_advance", "empty", "day_floor"}, result.Stop)
	return deep && !cutShort && len(result.Lines) < WindowLines && result.NextPage == nil
}

// AfterPull decides what follows a pull whose lines were imported. joined says that
// they meet what was known before, and pages counts the paged pulls so far. It
// returns the next pull, if one could close a possible gap; gap is true when
// none can, and only a statement file will do.
func AfterPull(order Order, result PullResult, joined bool, pages int) (next *Order, gap bool) {
	if joined || reachedEnd(order, result) {
		return nil, false
	}
	deeper := Order{Type: Pull, Device: order.Device, Bank: order.Bank, Account: order.Account}
	switch {
	case !order.Recovery && order.Paging == nil:
		deeper.Recovery = true
	case order.Paging == nil && order.Bank == PagingBank:
		deeper.Paging = &Paging{RequireDescriptions: true}
	case order.Paging != nil && result.NextPage != nil && pages < MaxPages:
		deeper.Paging = &Paging{RequireDescriptions: true, Cursor: result.NextPage}
	default:
		return nil, true
	}
	return &deeper, false
}
