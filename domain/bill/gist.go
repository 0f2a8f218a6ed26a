package bill

import (
	"strconv"

	"bursar/domain/format/charset"
)

// Gist is what makes two businesses on one range the same. It leaves out what a clerk who
// enters an application again may well type otherwise, such as its memo.
func (b Business) Gist(holder Holder, answered Request) []string {
	gist := []string{holder.Code, string(b.Kind), charset.Fold(b.Counterparty.Name)}
	switch {
	case b.IsAnswer():
		return append(gist, answered.Ref, strconv.FormatBool(b.Signs), answered.From.Account, strconv.FormatInt(int64(answered.Interest), 10))
	case b.Kind == Issue:
		return append(gist, string(b.Draft.Type), charset.Fold(b.Draft.Payee), charset.Fold(b.Draft.Acceptor), b.Draft.MaturesOn.String())
	}
	return gist
}
