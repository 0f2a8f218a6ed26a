package ledger

// By is an order given by someone other than the book's actor, so that one batch
// can carry the orders of several.
type By struct {
	Actor string
	Order
}

func (o By) apply(b *Book) (Result, error) {
	defer func(actor string) { b.Terms.Actor = actor }(b.Terms.Actor)
	b.Terms.Actor = o.Actor
	return o.Order.apply(b)
}
