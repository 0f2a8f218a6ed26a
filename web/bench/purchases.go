package main

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/db/prisonerdb"
	"bursar/domain/money"
)

const callers = 16

func randomPurchase() prisonerdb.Purchase {
	return prisonerdb.Purchase{Key: rand.Text(), Account: prisonerNumber(mathrand.IntN(accounts)), Amount: money.Amount(1 + mathrand.IntN(500)), Memo: "日用品"}
}

// purchases has each caller wait for one purchase's commit before making the next.
func purchases(banks int) func(context.Context, *bench) (round, error) {
	return func(ctx context.Context, b *bench) (round, error) {
		s, err := b.newSite(ctx, banks)
		if err != nil {
			return nil, err
		}
		var (
			till = prisonerdb.NewTill(s.DB)
			made atomic.Int64
		)
		return func(ctx context.Context) (measured, error) {
			var group errgroup.Group
			before, start := made.Load(), time.Now()
			for range callers {
				group.Go(func() error {
					for time.Since(start) < b.duration {
						if _, err := till.Do(ctx, s.clerk, randomPurchase()); err != nil {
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
			rate := float64(made.Load()-before) / time.Since(start).Seconds()
			return measured{perSecond: rate}, s.expect(ctx, made.Load(), `select count(*) from transactions where kind = 'purchase'`)
		}, nil
	}
}

// expect makes sure that what was timed was really done.
func (s *installed) expect(ctx context.Context, want int64, sql string) error {
	got, err := s.count(ctx, sql)
	if err == nil && got != want {
		return fmt.Errorf("%q gives %d, and should give %d", sql, got, want)
	}
	return err
}
