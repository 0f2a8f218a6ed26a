package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/prisonerdb"
)

// purchasesPerDay make 10,000 entries, so that a million entries are 100 days.
const purchasesPerDay = 5000

// history plays days of purchases, with a checkpoint after every ten, on the days before end.
func (s *installed) history(ctx context.Context, days int, end time.Time) error {
	for day := range days {
		then := s.DB.At(end.AddDate(0, 0, day-days))
		asked := db.Map(make([]int, purchasesPerDay), func(int) db.Asked[prisonerdb.Purchase] {
			return db.Asked[prisonerdb.Purchase]{By: s.clerk, Request: randomPurchase()}
		})
		err := then.Write(ctx, s.clerk, func(tx *db.Tx) error {
			_, err := prisonerdb.MakePurchases(ctx, tx, asked)
			return err
		})
		if err != nil {
			return err
		}
		if (day+1)%10 == 0 {
			fmt.Fprintf(os.Stderr, "history: day %d of %d\r", day+1, days)
			if err := evidencedb.TakeCheckpoint(ctx, then, evidencedb.FolderIn(s.place.Dir, s.DB.Keys)); err != nil {
				return err
			}
		}
	}
	return s.analyse(ctx)
}

// verify runs the whole command, audit trail and checkpoints too, on a million entries.
func verify(ctx context.Context, b *bench) (round, error) {
	s, err := b.newSite(ctx, 1)
	if err != nil {
		return nil, err
	}
	if err := s.history(ctx, 100, time.Now()); err != nil {
		return nil, err
	}
	return s.verifying(ctx)
}

// verifyWorkdays is verify on a month of whole working days. It also works each closed day out
// again, and checks each statement line.
func verifyWorkdays(ctx context.Context, b *bench) (round, error) {
	const days = 20
	p, err := b.newPrison(ctx, days, 0)
	if err != nil {
		return nil, err
	}
	for day := range days {
		if _, err := p.play(ctx, wholeWorkday); err != nil {
			return nil, err
		}
		if day == 0 || day == days-1 {
			if err := p.analyse(ctx); err != nil {
				return nil, err
			}
		}
	}
	return p.verifying(ctx)
}

func (s *installed) verifying(ctx context.Context) (round, error) {
	entries, err := s.count(ctx, `select count(*) from entries`)
	return func(ctx context.Context) (measured, error) { return s.timed(ctx, entries, "verify") }, err
}
