package bill

import (
	"slices"

	"bursar/domain/fault"
)

// PortalOutcomes are what a portal can say of the business's trades.
func PortalOutcomes(b Business) []MessageType {
	switch {
	case b.OneSided():
		return []MessageType{TypeConfirmed, TypeRefused}
	case b.Withdrawing:
		return []MessageType{TypeWithdrawn, TypeSigned, TypeRejected, TypeRefused}
	}
	return []MessageType{TypeConfirmed, TypeSigned, TypeRejected, TypeRefused}
}

var errNotByPortal = fault.Conflict("not_by_portal", "This comes from the exchange, and cannot be recorded by hand.")

// CheckRecordable refuses an outcome that staff may not record for a trade of the business.
// inHouse means that its other side is a holder of ours.
func (b Business) CheckRecordable(outcome MessageType, inHouse bool) error {
	switch {
	case !b.ByPortal || outcome == TypeRevoked:
		return errNotByPortal
	case inHouse && (outcome == TypeSigned || outcome == TypeRejected):
		return fault.Invalid("answer_in_house", "The other side is a holder of ours. Record the confirmation, then answer the request in the inbox.").On("outcome")
	case outcome == TypeWithdrawn && !b.Withdrawing:
		return fault.Invalid("not_withdrawing", "Ask for the withdrawal first, and record it once a supervisor has approved.").On("outcome")
	}
	return nil
}

// CheckRecordable refuses a message, about no trade of ours, that staff may not record because the exchange
// sends it. Books that are behind are excepted for a request or a notice: the exchange cannot be asked for those again.
func (l Link) CheckRecordable(message MessageType, behind bool) error {
	lost := behind && slices.Contains([]MessageType{TypeRequest, TypeRevoked, TypePaid, TypeUnpaid}, message)
	if !l.Portal() && !lost {
		return errNotByPortal
	}
	return nil
}

// AtMaturity is the portal's report on a piece, as the exchange would have sent it.
func AtMaturity(holder Holder, piece Piece, outcome MessageType, remark string) Message {
	return Message{
		Type: outcome, To: holder.Party, Number: piece.Face.Number, Range: piece.Face.Stated(piece.Range), Amount: piece.Amount(), Reason: remark,
	}
}
