package site

import (
	"time"

	"bursar/domain/bill/message"
	"bursar/domain/outbound"
)

// Exchange is an institution's link to the bill exchange. Without one it is in portal mode.
type Exchange struct {
	Entry
	Institution string
	message.Link
}

func (s *Site) readExchange(r *record) Exchange {
	r.require("base_url")
	usual := message.DefaultLink()
	exchange := Exchange{Institution: s.institutionOf(r), Link: message.Link{
		Member:         r.key("member"),
		BaseURL:        read(r, "base_url", "", outbound.ParseBaseURL),
		APIKeyEnv:      read(r, "api_key_env", usual.APIKeyEnv, outbound.ParseVariable),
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
