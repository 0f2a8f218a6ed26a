package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/site"
	"bursar/web/apiclient"
	"bursar/web/installation"
)

const (
	wholeDay = 24 * time.Hour
	password = "sample-prison"
	tills    = 16
)

// prison is a site that does all of a day's work, and has staff and tills to sign in.
type prison struct {
	*installed
	tills []apiclient.Client
	// opened is when its accounts were, and next is when its next day's work is done.
	opened, next time.Time
	// balance and lines are the bank's side: what it holds, and how many lines it has shown.
	balance money.Amount
	lines   int
}

// newPrison opens the accounts daysAgo, and their bank account pastDays before that.
func (b *bench) newPrison(ctx context.Context, daysAgo, pastDays int) (*prison, error) {
	empty, err := b.emptySite(ctx)
	if err != nil {
		return nil, err
	}
	p := &prison{installed: empty, next: time.Now().Add(-time.Duration(daysAgo) * wholeDay), balance: accounts * 100_000 * money.Yuan}
	p.opened = p.next.Add(-time.Millisecond)
	file, err := p.siteFile(p.firstDay() - calendar.Day(pastDays) - 1)
	if err != nil {
		return nil, err
	}
	p.Installation, err = installation.SetUp(ctx, p.place, p.opened, func(tx *db.Tx) error {
		_, err := sitedb.Load(ctx, tx, file, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, p.start(ctx)
}

func (p *prison) siteFile(openingDate calendar.Day) (*site.Site, error) {
	var file strings.Builder
	fmt.Fprintf(&file, `
time_zone: UTC
institutions: [{code: B01, name: 示例监狱}]
settings: {monthly_limit: "1000000.00", review_over: "3000.00"}
channels: [{code: portal, kind: file}]
bank_accounts: [{number: %q, bank: SCB, channel: portal, opening_date: %s, opening_balance: "%s"}]
api_clients:
`, bankAccount(0), openingDate, p.balance)
	for i := range tills {
		_, key, err := ed25519.GenerateKey(rand.Reader)
		if err != nil {
			return nil, err
		}
		p.tills = append(p.tills, apiclient.Client{ID: "till-" + strconv.Itoa(i), Key: key})
		fmt.Fprintf(&file, "- {id: %s, public_key: %q, may: [purchases]}\n", p.tills[i].ID, apiclient.PublicKey(key))
	}
	return withAccounts(file.String(), 0)
}

// withAccounts is the site file that begins so, and has the accounts of the kth prison.
func withAccounts(start string, k int) (*site.Site, error) {
	file := []byte(start + "accounts:\n")
	for i := range accounts {
		file = fmt.Appendf(file, "- {number: %q, name: 示例%d, wing: %d监区, bank_account: %q, personal: \"60000\", labour: \"40000\"}\n",
			strconv.Itoa(firstNumber+k*accounts+i), i, i%10+1, bankAccount(k))
	}
	return site.Parse(file)
}

func (p *prison) firstDay() calendar.Day { return calendar.Of(p.opened, time.UTC) }

func (p *prison) system() access.Actor { return access.System(p.clerk.Institution) }

func (p *prison) addStaff(ctx context.Context, login string, role access.Role) error {
	return p.DB.Write(ctx, access.Operator(p.clerk.Institution), func(tx *db.Tx) error {
		_, err := admindb.AddStaff(ctx, tx, login, role, password)
		return err
	})
}
