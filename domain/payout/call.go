package payout

import (
	"net/netip"
	"net/url"
	"strings"
	"time"

	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// CallbackSecret is the part of a channel's callback address that only Farm is told.
func CallbackSecret(keys *seal.Keyring, channel string) string {
	return keys.ID("farm callback", channel).String()
}

// CallbackPath is where Farm calls back about a channel's tasks.
func CallbackPath(keys *seal.Keyring, channel string) string {
	return "/callbacks/farm/" + channel + "/" + CallbackSecret(keys, channel)
}

// CallsBack reports whether the order's send may carry a callback to our public address. To a Farm on
// another machine, a loopback address would name that machine.
func (s Settings) CallsBack(order Order, publicURL string) bool {
	// The route of a recovery takes no callback_url.
	return s.Callbacks && !order.Recovery && publicURL != "" && (!isLoopback(publicURL) || isLoopback(s.BaseURL))
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return host == "" || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// Purpose is why we follow a task.
type Purpose string

// The purposes.
const (
	ToPay     Purpose = "pay"
	ToVerify  Purpose = "verify"
	ToPull    Purpose = "pull"
	ToRead    Purpose = "read"    // the balance, between two pulls
	ToConfirm Purpose = "confirm" // the second pull, which shows that no line came meanwhile
	ToProbe   Purpose = "probe"
	ToRecall  Purpose = "recall"  // whether Farm has a payout that restored books may have forgotten sending
	Foreign   Purpose = "foreign" // we did not order it
)

// CallKind is the direction and verb of a call.
type CallKind string

// The kinds of call.
const (
	Send     CallKind = "send"
	LookUp   CallKind = "look_up"
	Callback CallKind = "callback"
)

// Exchange is one call with its answer. It holds neither the API key nor the
// callback address, and its text is fit to store.
type Exchange struct {
	Request string // method, path and body
	Body    string // the answer, cut to 64 KiB
	Answer  Answer
}

// Storable cuts text from outside, and replaces what a database would refuse as text.
func Storable(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Evidence is a stored call about a payout.
type Evidence struct {
	Attempt    int
	Purpose    Purpose
	Kind       CallKind
	At, LastAt time.Time
	Times      int // how often the same look-up got the same answer
	Request    string
	Status     int
	Body       string
	Detail     string
	Reply      Reply
}

// Title says what the call was.
func (e Evidence) Title() phrase.Message {
	switch {
	case e.Kind == Callback:
		return phrase.Say("Farm called back about attempt {0}", e.Attempt)
	case e.Purpose == ToRecall:
		return phrase.Say("Asked Farm whether it has attempt {0}", e.Attempt)
	case e.Purpose == ToVerify:
		return phrase.Say("Asked Farm to find attempt {0} in the bank’s lines", e.Attempt)
	case e.Kind == Send:
		return phrase.Say("Sent attempt {0} to Farm", e.Attempt)
	default:
		return phrase.Say("Asked Farm about attempt {0}", e.Attempt)
	}
}
