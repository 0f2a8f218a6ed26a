package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/site"
	"bursar/web/apiclient"
)

const callers = 16

func randomPurchase() prisonerdb.Purchase {
	return prisonerdb.Purchase{Key: rand.Text(), Account: prisonerNumber(mathrand.IntN(accounts)), Amount: money.Amount(1 + mathrand.IntN(500)), Memo: "日用品"}
}

// purchases times the use case, without HTTP.
func purchases(banks int) func(context.Context, *bench) (round, error) {
	return func(ctx context.Context, b *bench) (round, error) {
		s, err := b.newSite(ctx, banks)
		if err != nil {
			return nil, err
		}
		till := prisonerdb.NewTill(s.DB)
		return func(ctx context.Context) (measured, error) {
			return s.timePurchases(ctx, func(int) error {
				_, err := till.Do(ctx, s.clerk, randomPurchase())
				return err
			})
		}, nil
	}
}

// signedPurchases times tills that each have a key and a connection to a real server.
func signedPurchases(ctx context.Context, b *bench) (round, error) {
	s, err := b.newSite(ctx, 1)
	if err != nil {
		return nil, err
	}
	served, err := s.serve(ctx)
	if err != nil {
		return nil, err
	}
	b.afterRow = served.stop
	signers := make([]apiclient.Client, callers)
	for i := range signers {
		if signers[i], err = s.addTill(ctx, "till-"+strconv.Itoa(i)); err != nil {
			return nil, err
		}
		signers[i].URL, signers[i].HTTP = served.URL, newClient(nil)
	}
	sell := func(ctx context.Context) (measured, error) {
		return s.timePurchases(ctx, func(caller int) error { return sendPurchase(ctx, signers[caller].HTTP, signers[caller]) })
	}
	// A round that does not count sees the server through the checks and jobs of its start.
	_, err = sell(ctx)
	return sell, err
}

// addTill adds a client whose rate limit is checked but never reached.
func (s *installed) addTill(ctx context.Context, id string) (apiclient.Client, error) {
	public, key, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return apiclient.Client{}, err
	}
	return apiclient.Client{ID: id, Key: key}, s.DB.Write(ctx, access.Operator(s.clerk.Institution), func(tx *db.Tx) error {
		return admindb.AddClient(ctx, tx, site.Client{ID: id, PublicKey: public, May: []access.Scope{"purchases"}, RateLimit: access.MaxRateLimit})
	})
}

// timePurchases has each caller wait for one purchase's commit before making the next.
func (s *installed) timePurchases(ctx context.Context, buy func(caller int) error) (measured, error) {
	const countPurchases = `select count(*) from transactions where kind = 'purchase'`
	before, err := s.count(ctx, countPurchases)
	if err != nil {
		return measured{}, err
	}
	var (
		group errgroup.Group
		made  atomic.Int64
	)
	start := time.Now()
	for caller := range callers {
		group.Go(func() error {
			for time.Since(start) < s.duration {
				if err := buy(caller); err != nil {
					return err
				}
				made.Add(1)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return measured{}, err
	}
	rate := float64(made.Load()) / time.Since(start).Seconds()
	return measured{perSecond: rate}, s.expect(ctx, before+made.Load(), countPurchases)
}

// expect makes sure that what was timed was really done.
func (s *installed) expect(ctx context.Context, want int64, sql string) error {
	got, err := s.count(ctx, sql)
	if err == nil && got != want {
		return fmt.Errorf("%q gives %d, and should give %d", sql, got, want)
	}
	return err
}
