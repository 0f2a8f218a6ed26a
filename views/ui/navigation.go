package ui

import (
	"slices"
	"strings"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

type destination struct {
	label phrase.Text
	path  string
	icon  string // a symbol of static/files/icons.svg
	needs access.Permission
}

type menu struct {
	label phrase.Text
	links []destination
}

// navigation is the side menu. A group with nothing for the reader is left out.
var navigation = []menu{
	{"", []destination{
		{"Today", "/", "house", access.UseOwnLogin},
		{"Reviews", "/reviews", "inbox", access.ReadReviews},
		{"Alerts", "/alerts", "bell", access.ReadHealth},
	}},
	{"Prisoners’ money", []destination{
		{"Accounts", "/accounts", "users", access.ReadWing},
		{"Transactions", "/transactions", "arrow-left-right", access.ReadBooks},
		{"Applications", "/applications", "file-text", access.ReadWing},
		{"Cash at the counter", "/cash", "banknote", access.ReadBooks},
		{"Holds", "/holds", "clock", access.ReadBooks},
		{"Court orders", "/court-orders", "gavel", access.ReadBooks},
		{"Deposit slips", "/deposit-slips", "receipt", access.ReadWing},
		{"Batches", "/batches", "layers", access.ReadWing},
		{"Canteen", "/canteen", "shopping-basket", access.ReadBooks},
		{"Left to spend", "/canteen/limits", "scale", access.ReadWing},
		{"Payouts", "/payouts", "send", access.ReadBooks},
		{"Payout files", "/payout-files", "file-text", access.ReadBooks},
		{"Stuck payouts", "/payouts/stuck", "triangle-alert", access.ReadBooks},
	}},
	{"Bank", []destination{
		{"Reconciliation", "/reconciliation", "scale", access.ReadBooks},
		{"Discrepancies", "/discrepancies", "octagon-alert", access.ReadBooks},
		{"Statements", "/statements", "upload", access.ReadBooks},
		{"Statement lines", "/statement-lines", "list", access.ReadBooks},
		{"Suspense", "/suspense", "circle-help", access.ReadBooks},
		{"Bank accounts", "/bank-accounts", "landmark", access.ReadBooks},
		{"Channels", "/channels", "plug", access.ReadHealth},
		{"Job dashboard", "/job-dashboard", "wrench", access.ReadHealth},
	}},
	{"Closing and papers", []destination{
		{"Accounting days", "/days", "calendar-check", access.ReadBooks},
		{"Month and year end", "/months", "book-open", access.ReadBooks},
		{"Papers", "/papers", "printer", access.ReadWing},
	}},
	{"Bills", []destination{
		{"Bill holdings", "/bills", "scroll-text", access.ReadBills},
		{"Bill businesses", "/bill-businesses", "layers", access.ReadBills},
		{"Requests to sign", "/bill-requests", "inbox", access.ReadBills},
		{"Exchange messages", "/bill-messages", "plug", access.ReadBills},
	}},
	{"Moving in", []destination{
		{"Opening balances", "/openings/new", "book-open", access.MoveIn},
		{"Parallel run", "/moving", "arrow-left-right", access.ReadBooks},
	}},
	{"Administration", []destination{
		{"Staff", "/staff", "users", access.ReadSettings},
		{"Site set-up", "/setup", "landmark", access.ReadSettings},
		{"Settings", "/settings", "settings", access.ReadSettings},
		{"Pauses", "/pauses", "circle-minus", access.ReadHealth},
		{"Audit trail", "/audit", "scroll-text", access.ReadAudit},
		{"Checks", "/rules", "gavel", access.ReadSettings},
		{"Seals and checkpoints", "/evidence", "shield-check", access.ReadBooks},
		{"Monitoring", "/monitoring", "activity", access.ReadHealth},
		{"Webhooks", "/webhooks", "send", access.ReadSettings},
	}},
}

// unused reports whether a link leads to a part of Bursar that the institution does without.
// Site set-up and Bank accounts lead to where each part is taken up.
func unused(path string, uses site.Uses) bool {
	switch path {
	case "/bills", "/bill-businesses", "/bill-requests":
		return !uses.Bills
	case "/bill-messages":
		return !uses.Exchange
	case "/payout-files":
		return !uses.PayoutFiles
	case "/openings/new", "/moving":
		return !uses.MovingIn
	}
	return false
}

// menusFor returns what the reader may open and the institution uses. The current link shows even if unused.
func menusFor(shell Shell, current string) []menu {
	var menus []menu
	for _, group := range navigation {
		group.links = slices.DeleteFunc(slices.Clone(group.links), func(d destination) bool {
			return !shell.Actor.May(d.needs) || d.path != current && unused(d.path, shell.Uses)
		})
		if len(group.links) > 0 {
			menus = append(menus, group)
		}
	}
	return menus
}

// filedUnder gives the link from which a section with no link of its own is reached.
var filedUnder = map[string]string{
	"recovery": "/evidence", "admissions": "/accounts", "rosters": "/accounts", "closed-accounts": "/accounts", "purchases": "/canteen",
	"receipts": "/reconciliation", "match": "/statement-lines", "bill-imports": "/bills", "bill-holidays": "/bills", "openings": "/openings/new",
	"bureau":  "/",
	"leaving": "/accounts", "dormant-accounts": "/accounts", "bill-register": "/bills",
}

// currentDestination returns the link that the page is filed under, or else the longest
// path in the menu that is the page's or above it.
func currentDestination(path string) string {
	section, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if link, filed := filedUnder[section]; filed {
		return link
	}
	var current string
	for _, group := range navigation {
		for _, link := range group.links {
			if (path == link.path || strings.HasPrefix(path, link.path+"/")) && len(link.path) > len(current) {
				current = link.path
			}
		}
	}
	return current
}

// openMenu names the group that starts open: the current page's, or else the first.
func openMenu(menus []menu, current string) (open phrase.Text) {
	for _, group := range menus {
		holdsCurrent := slices.ContainsFunc(group.links, func(d destination) bool { return d.path == current })
		if group.label != "" && (open == "" || holdsCurrent) {
			open = group.label
		}
	}
	return open
}

// count adds up the numbers beside the group's links, to be shown while it is closed.
func (m menu) count(counts map[string]int) (sum int) {
	for _, link := range m.links {
		sum += counts[link.path]
	}
	return sum
}
