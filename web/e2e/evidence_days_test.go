package e2e_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/evidencedb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/web/server"
	"bursar/web/webtest"
)

// closeOn closes every day that is due, as it would be done some days from now.
func (s evidenceRig) closeOn(days int) error {
	ctx, then := s.t.Context(), s.DB.At(time.Now().AddDate(0, 0, days))
	institution := webtest.Value[access.InstitutionID](s.Site, `select min(id) from institutions`)
	var asked ref.ID
	err := then.Write(ctx, access.Staff(institution, "clerk", access.Clerk), func(tx *db.Tx) error {
		made, err := daydb.RequestClose(ctx, tx, tx.Day.String(), tx.Day-1, "")
		asked = made.ID
		return err
	})
	if err != nil {
		return err
	}
	return then.Write(ctx, access.Staff(institution, "supervisor", access.Supervisor), func(tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, asked, "")
		return err
	})
}

// restartOn is restart without the pages, some days from now.
func (s evidenceRig) restartOn(days int) {
	ctx, then := s.t.Context(), s.DB.At(time.Now().AddDate(0, 0, days))
	institution := webtest.Value[access.InstitutionID](s.Site, `select min(id) from institutions`)
	var asked ref.ID
	require.NoError(s.t, then.Write(ctx, access.Staff(institution, "clerk", access.Clerk), func(tx *db.Tx) error {
		made, err := evidencedb.RequestRestart(ctx, tx, s.folder(), "restart", webtest.Value[ledger.AccountID](s.Site, `select `+evidenceZhang), "checked")
		asked = made.ID
		return err
	}))
	require.NoError(s.t, then.Write(ctx, access.Staff(institution, "supervisor", access.Supervisor), func(tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, asked, "")
		return err
	}))
}

const (
	secondEntry     = ` where seq = 2 and account_id = ` + evidenceZhang
	lastClosingBook = `select book from closing_balances where account_id = ` + evidenceZhang + ` order by day desc limit 1`
	bankLessOwed    = `
		select (sheet::jsonb #>> '{closing,bank}')::numeric * 100 - (select sum(book + in_transit) from accounts)
		from closed_days order by day desc limit 1`
)

func TestDaysCloseAgainOnceADamagedAccountIsRestarted(t *testing.T) {
	for name, c := range map[string]struct {
		sql   string
		after int // days between the damage and the restart
	}{
		"a removed purchase":              {`delete from entries` + secondEntry, 0},
		"a removed purchase, found later": {`delete from entries` + secondEntry, 2},
		"a removed opening balance":       {`delete from entries where seq = 1 and account_id = ` + evidenceZhang, 2},
		"a changed amount":                {`update entries set personal = -1, book = -1` + secondEntry, 2},
		"a changed bank side":             {`update entries set bank = 700` + secondEntry, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := evidenceStart(t)
			s.exec(c.sql)
			s.sweep()
			require.Equal(t, "books_do_not_add_up", fault.Code(s.closeOn(1)))

			s.restartOn(c.after)
			if c.after > 0 {
				require.NoError(t, s.closeOn(c.after), "the days before the restart")
			}
			require.NoError(t, s.closeOn(c.after+1))
			require.NoError(t, s.closeOn(c.after+2))
			require.Equal(t, 980*money.Yuan, webtest.Value[money.Amount](s.Site, lastClosingBook))
			require.Zero(t, webtest.Value[int64](s.Site, bankLessOwed))
			require.True(t, webtest.Value[bool](s.Site, `select exists (select from closed_days where sheet like '%are made good on%')`))
			s.checkpoint()
			require.Empty(t, s.faults()+s.publicFaults())
		})
	}
}

func TestASignedSheetStandsOnceItsDamagedAccountIsRestarted(t *testing.T) {
	s := evidenceStart(t)
	require.NoError(t, s.closeOn(1))
	s.exec(`delete from entries` + secondEntry)
	s.sweep()
	require.Contains(t, s.faults(), "no longer give the figures that were signed")

	s.restartOn(1)
	require.NoError(t, s.closeOn(2))
	require.Equal(t, 980*money.Yuan, webtest.Value[money.Amount](s.Site, lastClosingBook))
	s.checkpoint()
	require.Empty(t, s.faults()+s.publicFaults())
	require.Contains(t, s.MustRun("verify"), "Its signed sheet stands")
}
