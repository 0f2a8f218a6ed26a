package demo

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/web/server"
)

// openingDays is long enough ago for months to have ended, and for an account to have gone dormant.
const openingDays = prisoner.DormantDays + 2

func (p *Prison) openingDay() calendar.Day { return p.Today - openingDays }

// months closes each month that has ended, and in January the year, once yesterday's close of days is signed.
func months(p *Prison) {
	p.Scene(p.Ago(1, 11, 56), func(ctx context.Context, books *db.DB) error {
		for {
			open, err := db.Read(ctx, books, p.Staff(access.Clerk), func(tx *db.Tx) ([]day.OpenTerm, error) { return daydb.OpenTerms(ctx, tx) })
			at := slices.IndexFunc(open, day.OpenTerm.Ready)
			if err != nil || at < 0 {
				return err
			}
			if err := p.closeTerm(ctx, books, open[at].Term); err != nil {
				return err
			}
		}
	})
}

func (p *Prison) closeTerm(ctx context.Context, books *db.DB, term day.Term) error {
	asked, err := db.Write(ctx, books, p.Staff(access.Clerk), func(tx *db.Tx) (review.Review, error) {
		return daydb.RequestTermClose(ctx, tx, "close "+term.String(), term, "如有未了事项，由负责人跟进")
	})
	if err != nil {
		return err
	}
	return books.Write(ctx, p.Staff(access.Supervisor), func(tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, asked.ID, "")
		return err
	})
}
