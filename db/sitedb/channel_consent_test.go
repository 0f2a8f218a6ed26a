package sitedb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/domain/site"
)

func TestASharedChannelChangesOnlyOnceEachInstitutionApproves(t *testing.T) {
	t.Parallel()
	ctx, first := t.Context(), dbtest.NewBooks(t)
	second := first.Another("P02", "1000000002")
	before := payout.Channel{Code: "farm", Kind: payout.ByFarm, Settings: payout.DefaultSettings(payout.ByFarm)}
	first.Do(first.System, func(tx *db.Tx) error { _, err := payoutdb.SaveChannel(ctx, tx, before); return err })
	after := before
	after.MaxAttempts++
	changes := site.ChannelFields(payout.ByFarm).Compare(before.Settings, after.Settings)
	first.Do(access.Staff(first.System.Institution, "admin", access.Admin), func(tx *db.Tx) error {
		_, err := sitedb.RequestChannelEdit(ctx, tx, "key", site.AllowList{}, sitedb.ChannelEdit{Channel: "farm", Changes: changes}, "示例")
		return err
	})

	for i, books := range []*dbtest.Books{first, second} {
		books.Do(books.Supervisor, func(tx *db.Tx) error {
			asked, err := db.Only(reviewdb.Of(ctx, tx, payoutdb.ChannelSubject("farm")))
			require.NoError(t, err)
			_, err = reviewdb.Desk{sitedb.ChannelReview.Handler()}.Approve(ctx, tx, asked.ID, "")
			return err
		})
		now := dbtest.Get(books, func(tx *db.Tx) (payout.Channel, error) { return payoutdb.Channel(ctx, tx, "farm") })
		require.Equal(t, before.MaxAttempts+i, now.MaxAttempts)
	}
	require.Equal(t, 2, dbtest.Get(first, func(tx *db.Tx) (int, error) {
		return db.Value[int](ctx, tx, `select count(distinct institution_id) from audit_records where action = 'channel.changed'`)
	}))
}
