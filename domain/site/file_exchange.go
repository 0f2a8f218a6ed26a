package site

import (
	"time"

	"bursar/domain/bill"
)

// Exchange is an institution's link to the bill exchange. Without one it is in portal mode.
type Exchange struct {
	Entry
	Institution string
	bill.Link
}

func (s *Site) readExchange(r *record) Exchange {
	r.require("base_url")
	usual := bill.DefaultLink()
	exchange := Exchange{Institution: s.institutionOf(r), Link: bill.Link{
		Member:         r.key("member"),
		BaseURL:        read(r, "base_url", "", ParseBaseURL),
		APIKeyEnv:      read(r, "api_key_env", usual.APIKeyEnv, parseVariable),
		RequestTimeout: r.duration("request_timeout", usual.RequestTimeout, time.Millisecond),
		PollEvery:      r.duration("poll_every", usual.PollEvery, time.Millisecond),
		QueryAfter:     r.duration("query_after", usual.QueryAfter, time.Millisecond),
	}}
	r.Values = map[string]string{"institution": exchange.Institution} // a later file may change the rest
	exchange.Entry = r.Origin()
	return exchange
}

func (s *Site) checkExchanges(problems *Problems) {
	institutions, linked := byKey(s.Institutions), map[string]bool{}
	for _, exchange := range s.Exchanges {
		find(problems, exchange.Entry, "institution", institutions)
		if linked[exchange.Institution] {
			problems.add(exchange.Problem("institution", "%s already has an exchange.", exchange.Institution))
		}
		linked[exchange.Institution] = true
	}
}
