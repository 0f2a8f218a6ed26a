package channeldb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/booktest"
	"bursar/db/channeldb"
	"bursar/db/payoutdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/outbound"
	"bursar/domain/payout"
	"bursar/domain/settings/field"
)

func TestASharedChannelChangesOnlyOnceEachInstitutionApproves(t *testing.T) {
	t.Parallel()
	ctx, first := t.Context(), booktest.New(t)
	second := first.Another("P02", "1000000002")
	before := payout.Channel{Code: "farm", Kind: payout.Farm, Settings: payout.DefaultSettings(payout.Farm)}
	first.Do(first.System, func(tx *db.Tx) error { _, err := payoutdb.SaveChannel(ctx, tx, before); return err })
	after := before
	after.MaxAttempts++
	changes := field.Channel(payout.Farm).Compare(before.Settings, after.Settings)
	first.Do(access.Staff(first.System.Institution, "admin", access.Admin), func(tx *db.Tx) error {
		_, err := channeldb.Request(ctx, tx, "key", outbound.AllowList{}, channeldb.Edit{Channel: "farm", Changes: changes}, "示例")
		return err
	})

	for i, books := range []*booktest.Books{first, second} {
		books.Do(books.Supervisor, func(tx *db.Tx) error {
			asked, err := db.Only(reviewdb.Of(ctx, tx, payoutdb.ChannelSubject("farm")))
			require.NoError(t, err)
			_, err = reviewdb.Desk{channeldb.Review.Handler()}.Approve(ctx, tx, asked.ID, "")
			return err
		})
		now := booktest.Get(books, func(tx *db.Tx) (payout.Channel, error) { return payoutdb.Channel(ctx, tx, "farm") })
		require.Equal(t, before.MaxAttempts+i, now.MaxAttempts)
	}
	require.Equal(t, 2, booktest.Get(first, func(tx *db.Tx) (int, error) {
		return db.Value[int](ctx, tx, `select count(distinct institution_id) from audit_records where action = 'channel.changed'`)
	}))
}
