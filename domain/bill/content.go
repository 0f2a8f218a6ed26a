package bill

import "bursar/domain/seal"

// Content is what the holder's seal covers.
func (h Holder) Content() seal.Content {
	return seal.Of("holder/1").Int(int64(h.ID)).Text(h.Code).Text(h.Name).Text(h.Account)
}

// Content is what the piece's seal covers. Its locks must add up to what is not available.
func (p Piece) Content() seal.Content {
	return p.Face.addTo(p.Range.addTo(seal.Of("piece/1"))).
		Int(int64(p.ID)).Int(int64(p.Parent)).Int(int64(p.Holder)).Text(string(p.Side)).Int(int64(p.Available)).
		Text(string(p.Status)).Text(string(p.Circulation)).Text(string(p.Risk)).Text(string(p.Stock)).Text(string(p.Resume)).Int(int64(p.RefusedOn))
}

// Content is what the trade's seal covers.
func (t Trade) Content() seal.Content {
	return t.Range.addTo(seal.Of("trade/1")).ID(t.ID).ID(t.Business).Int(int64(t.Bill)).Int(int64(t.Interest)).
		Text(string(t.State)).ID(t.Receipt).ID(t.Payout).Bool(t.Owing)
}

// Content is what the request's seal covers.
func (r Request) Content() seal.Content {
	return r.Face.addTo(r.Range.addTo(seal.Of("bill request/1"))).
		Text(r.Ref).Int(int64(r.Holder)).Text(string(r.Kind)).Text(r.From.Name).Text(r.From.Bank).Text(r.From.Account).
		Bool(r.Terms.NoTransfer).Int(int64(r.Terms.Rate)).Int(int64(r.Terms.DiscountOn)).Int(int64(r.Terms.ExtraDays)).
		Int(int64(r.Interest)).Text(string(r.State)).ID(r.Origin)
}

func (r Range) addTo(content seal.Content) seal.Content { return content.Int(r.Start).Int(r.End) }

func (f Face) addTo(content seal.Content) seal.Content {
	return content.Text(string(f.Number)).Text(string(f.Type)).Text(f.Drawer).Text(f.Payee).Text(f.Acceptor).
		Int(int64(f.IssuedOn)).Int(int64(f.MaturesOn)).Bool(f.Splittable).Bool(f.NoTransfer)
}
