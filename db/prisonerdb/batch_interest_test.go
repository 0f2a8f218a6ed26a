package prisonerdb_test

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/review"
	"bursar/domain/settings"
)

// passDays moves the books' clock on, and returns the day that it is then.
func passDays(books *dbtest.Books, days int) calendar.Day {
	books.DB = books.DB.At(books.DB.Clock().Add(time.Duration(days) * 24 * time.Hour))
	return dbtest.Get(books, func(tx *db.Tx) (calendar.Day, error) { return tx.Day, nil })
}

func earn(books *dbtest.Books, sum string) ledger.Transaction {
	books.Set(func(s *settings.Settings) { s.ShareInterest = true })
	return books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindInterest, Account: books.House(ledger.Fees).ID, Amount: amount(sum)})
}

func (r batchRig) share(from, through calendar.Day, sum string) (prisoner.Batch, error) {
	return db.Write(r.t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (prisoner.Batch, error) {
		return prisonerdb.ShareInterest(r.t.Context(), tx, rand.Text(), prisonerdb.Sharing{
			InterestPeriod: prisoner.InterestPeriod{Pool: r.Bank.Number, From: from, Through: through}, Title: "示例", Amount: amount(sum),
		})
	})
}

func (r batchRig) askToReverse(b prisoner.Batch) (review.Review, error) {
	return db.Write(r.t.Context(), r.DB, r.Clerk, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestBatchReversal(r.t.Context(), tx, rand.Text(), prisonerdb.BatchReversal{Batch: b.ID, Reason: "有误"})
	})
}

func (r batchRig) balances() string {
	return r.Account("1").Book.String() + " " + r.Account("2").Book.String() + " " + r.Account("3").Book.String()
}

func TestInterestFollowsDailyBalancesAndIsSharedOnce(t *testing.T) {
	r := newBatchRig(t)
	first := passDays(r.Books, 1)
	require.NoError(t, r.buy("2", "50"))
	passDays(r.Books, 3)
	require.NoError(t, r.buy("2", "10"))
	last := passDays(r.Books, 1) - 1
	require.NoError(t, r.buy("3", "5"))
	r.MustPost(ledger.Amend{Account: r.Account("3").ID, Status: ledger.Closed})
	r.MustPost(ledger.Amend{Account: r.Account("2").ID, Status: ledger.Blocked})
	_, err := r.share(first, last, "6.10")
	require.ErrorIs(t, err, prisoner.ErrInterestKept)
	earn(r.Books, "7")
	_, err = r.share(first, last, "7.01")
	assert.Equal(t, "over_interest", fault.Code(err))

	// Over four days they held 400, 190 and 20.
	var drafts [2]prisoner.Batch
	for i := range drafts {
		drafts[i], err = r.share(first, last, "6.10")
		require.NoError(t, err)
	}
	asked, err := r.submit(drafts[0])
	require.NoError(t, err)
	_, err = r.submit(drafts[1])
	require.ErrorContains(t, err, "already shares")
	require.NoError(t, r.approve(asked, nil))
	require.Equal(t, prisoner.BatchPosted, r.work(drafts[0].ID).State)
	assert.Equal(t, "104.00 41.90 0.20", r.balances())
	assert.Equal(t, amount("0.90"), r.House(ledger.Fees).Book)

	passDays(r.Books, 1)
	_, err = r.share(last+1, last+1, "0.91")
	require.ErrorContains(t, err, "Only 0.90")

	require.NoError(t, r.approve(r.askToReverse(drafts[0])))
	require.Equal(t, prisoner.BatchReversed, r.work(drafts[0].ID).State)
	require.NoError(t, r.approve(r.submit(drafts[1])))
	r.work(drafts[1].ID)
	assert.Equal(t, "104.00 41.90 0.20", r.balances())
}

func TestInterestIsSharedAgainOnceEveryShareIsReversedSingly(t *testing.T) {
	r := newBatchRig(t)
	day := passDays(r.Books, 2) - 1
	earn(r.Books, "2.05")
	b, err := r.share(day, day, "2.05")
	require.NoError(t, err)
	require.NoError(t, r.approve(r.submit(b)))
	r.work(b.ID)
	shares := dbtest.Get(r.Books, func(tx *db.Tx) ([]ledger.Transaction, error) {
		return ledgerdb.TransactionsWhere(t.Context(), tx, `t.batch_id = $2`, b.ID)
	})
	require.Len(t, shares, 3)
	for _, share := range shares {
		_, err = r.share(day, day, "0.01")
		require.Equal(t, "already_shared", fault.Code(err))
		undone := r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: share.ID})
		_, err = r.Post(ledger.Reverse{ID: dbtest.NewID(), Original: undone.ID})
		require.Error(t, err, "a reversed share never comes back")
	}
	b, err = r.share(day, day, "2.05")
	require.NoError(t, err)
	require.NoError(t, r.approve(r.submit(b)))
	r.work(b.ID)
	assert.Equal(t, "101.00 101.00 5.05", r.balances())
	_, err = r.share(day, day, "0.01")
	assert.Equal(t, "already_shared", fault.Code(err))
}

func TestALeaversInterestIsUnclaimedMoneyThatCanBePaid(t *testing.T) {
	r := newSettlementRig(t)
	batches := batchRig{Books: r.Books, t: t}
	r.fine("示例执字第1号", 30, ledger.HoldTerms{Priority: 1, SharePercent: 30, Floor: amount("1000")})
	day := passDays(r.Books, 2) - 1
	release := r.settle(prisoner.SettlementTerms{Kind: prisoner.Release})
	for _, state := range []ledger.State{ledger.BankSubmitted, ledger.Success} {
		r.MustPost(r.Transaction(release.ID).Move(state, phrase.Message{}))
	}
	require.Empty(t, r.unclaimed())
	earn(r.Books, "5")
	b, err := batches.share(day, day, "5")
	require.NoError(t, err)
	asked, err := batches.submit(b)
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(asked.Facts), "Kept unclaimed for those who have left")
	require.NoError(t, batches.approve(asked, nil))
	batches.work(b.ID)
	assert.Equal(t, ledger.Balances{Personal: amount("5"), Book: amount("5")}, r.Account("1").Balances)
	require.Len(t, r.unclaimed(), 1)
	claim, err := r.request(prisoner.SettlementTerms{Kind: prisoner.Remainder})
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(claim.Warnings), "Court orders still wanted 30.00")
	require.NoError(t, r.approve(claim.ID))
	assert.Equal(t, amount("5"), r.Transaction(r.latest().ID).Amount)

	// Shared again after it was paid out, it pays off what the reversal could not take.
	require.NoError(t, batches.approve(batches.askToReverse(b)))
	batches.work(b.ID)
	b, err = batches.share(day, day, "5")
	require.NoError(t, err)
	require.NoError(t, batches.approve(batches.submit(b)))
	batches.work(b.ID)
	assert.Zero(t, r.Account("1").Owed)
	assert.Empty(t, r.unclaimed())
	assert.Zero(t, r.House(ledger.Fees).Book)
	assert.Zero(t, r.House(ledger.Shortfall).Book)
}

func TestACourtOrderTakesItsShareOfInterestOnce(t *testing.T) {
	r := newSettlementRig(t)
	batches := batchRig{Books: r.Books, t: t}
	r.fine("示例执字第1号", 500, ledger.HoldTerms{Priority: 1, SharePercent: 30})
	day := passDays(r.Books, 2) - 1
	earn(r.Books, "10")
	before := r.Account("1")
	for range 2 {
		b, err := batches.share(day, day, "10")
		require.NoError(t, err)
		require.NoError(t, batches.approve(batches.submit(b)))
		batches.work(b.ID)
		assert.Equal(t, before.Frozen+amount("3"), r.Account("1").Frozen)
		assert.Equal(t, before.Available()+amount("7"), r.Account("1").Available())
		require.NoError(t, batches.approve(batches.askToReverse(b)))
		batches.work(b.ID)
		assert.Equal(t, before.Balances, r.Account("1").Balances)
		assert.Equal(t, before.Owed, r.Account("1").Owed)
	}
}

func TestInterestThatTheBankTookBackAfterApprovalIsNotShared(t *testing.T) {
	r := newBatchRig(t)
	day := passDays(r.Books, 2) - 1
	credit := earn(r.Books, "5")
	b, err := r.share(day, day, "5")
	require.NoError(t, err)
	require.NoError(t, r.approve(r.submit(b)))
	r.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: credit.ID, Mistaken: true})
	b = r.work(b.ID)
	assert.Equal(t, prisoner.BatchDraft, b.State)
	assert.Contains(t, b.Failure.String(), "left to share")
	assert.Equal(t, "100.00 100.00 5.00", r.balances())
}

// BenchmarkInterest drafts, reviews and posts the shares of 5,000 prisoners.
func BenchmarkInterest(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		books := crowdedBooks(b)
		day := passDays(books, 2) - 1
		earn(books, "1234.56")
		b.StartTimer()
		postDraft(b, books, func(tx *db.Tx) (prisoner.Batch, error) {
			return prisonerdb.ShareInterest(b.Context(), tx, "interest", prisonerdb.Sharing{
				InterestPeriod: prisoner.InterestPeriod{Pool: books.Bank.Number, From: day, Through: day}, Title: "示例", Amount: amount("1234.56"),
			})
		})
	}
}

const crowd = 5000

func crowdedBooks(b *testing.B) *dbtest.Books {
	b.Helper()
	prisoners := make([]ledgerdb.NewAccount, crowd)
	for i := range prisoners {
		prisoners[i] = dbtest.Prisoner(strconv.Itoa(4401000000+i), strconv.Itoa(100+i%400), "0")
	}
	return dbtest.NewBooks(b, prisoners...)
}

func postDraft(b *testing.B, books *dbtest.Books, draft func(*db.Tx) (prisoner.Batch, error)) prisoner.Batch {
	b.Helper()
	made, err := db.Write(b.Context(), books.DB, books.Clerk, draft)
	require.NoError(b, err)
	require.Equal(b, crowd, made.Good.Count)
	asked, err := db.Write(b.Context(), books.DB, books.Clerk, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.SubmitBatch(b.Context(), tx, rand.Text(), prisonerdb.SeenBatch{ID: made.ID, Version: made.Version})
	})
	require.NoError(b, err)
	books.Do(books.Supervisor, func(tx *db.Tx) error {
		_, err := batchDesk.Approve(b.Context(), tx, asked.ID, "")
		return err
	})
	books.Do(books.System, func(tx *db.Tx) error { return prisonerdb.RunBatch(b.Context(), tx, made.ID) })
	posted := dbtest.Get(books, func(tx *db.Tx) (prisoner.Batch, error) { return prisonerdb.GetBatch(b.Context(), tx, made.ID) })
	require.Equal(b, prisoner.BatchPosted, posted.State)
	return posted
}
